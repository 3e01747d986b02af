#include "core/target/range.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "absl/strings/str_format.h"
#include "base/status.h"

namespace ird {

absl::StatusOr<TotalRange> TotalRange::Of(const Mdp& mdp, const Quantity& quantity,
                                          const Context& context) {
  TotalRange range;
  IRD_ASSIGN_OR_RETURN(range.highest_, ValueIteration(mdp, quantity.Scaled(1), context));
  IRD_ASSIGN_OR_RETURN(range.lowest_, ValueIteration(mdp, quantity.Scaled(-1), context));
  range.lowest_.value = 0 - range.lowest_.value;  // Unlike negation, never gives -0.

  const RewardTable& reward = quantity.reward;
  double least = std::numeric_limits<double>::infinity();
  double most = -least;
  if (!mdp.terminals().empty()) least = most = 0;
  for (const int state : FindReach(mdp, mdp.horizon() - 1).states) {
    for (int action = 0; action < mdp.action_count(); ++action) {
      const double gain = mdp.length(state, action) * reward.at(state, action);
      least = std::min(least, gain);
      most = std::max(most, gain);
    }
  }
  range.step_width_ = most - least;
  // A sum of H terms has up to H rounding errors relative to itself. If the terms cancel, the error
  // is instead relative to their size, which `least_rounding_` covers.
  constexpr double kEpsilon = std::numeric_limits<double>::epsilon();
  range.relative_rounding_ = std::max(1e-12, 4 * kEpsilon * mdp.horizon());
  range.least_rounding_ = 64 * kEpsilon * std::max({range.width(), -least, most});
  return range;
}

double TotalRange::Rounding(double total) const {
  return relative_rounding_ * std::abs(total) + least_rounding_;
}

absl::StatusOr<double> TotalRange::Admit(double target) const {
  const double nearest = std::max(lowest_.value, std::min(target, highest_.value));
  if (std::abs(target - nearest) <= Rounding(nearest)) return nearest;
  // With 13 digits, an end copied from this message is within rounding of the true one.
  return Because("TARGET_OUT_OF_REACH",
                 absl::OutOfRangeError(absl::StrFormat(
                     "target: %.13g is out of reach; the expected total can be from %.13g to %.13g",
                     target, lowest_.value, highest_.value)));
}

}  // namespace ird
