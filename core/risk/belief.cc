#include "core/risk/belief.h"

#include <utility>

#include "base/status.h"

namespace ird {

absl::StatusOr<Belief> Belief::Create(std::shared_ptr<const Posterior> posterior,
                                      const Limits& limits, const Context& context) {
  Belief belief{std::move(posterior)};
  if (belief.posterior->training()) {
    IRD_ASSIGN_OR_RETURN(belief.fence, Fence::Create(*belief.posterior, limits, context));
  } else if (!limits.bounds.empty() || !limits.forbidden.empty()) {
    return Invalid(limits.bounds.empty() ? "forbidden_features" : "limits",
                   "a posterior that rests on no written proxy has no fence to hold them");
  }
  return belief;
}

std::vector<std::string> Belief::UnseenFeatures(const FeatureTable& features) const {
  std::vector<std::string> unseen;
  if (!fence) return unseen;
  const Vector magnitudes = features.Magnitudes();
  const std::vector<int> positions = Positions(features.names(), posterior->names());
  for (int f = 0; f < magnitudes.size(); ++f) {
    const bool seen = positions[f] >= 0 && posterior->training()->magnitudes[positions[f]] > 0;
    if (magnitudes[f] > 0 && !seen) unseen.push_back(features.names()[f]);
  }
  return unseen;
}

}  // namespace ird
