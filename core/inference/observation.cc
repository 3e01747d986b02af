#include "core/inference/observation.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/status.h"
#include "core/compute/statistics.h"
#include "core/inference/episodes.h"
#include "core/inference/options.h"
#include "core/inference/prices.h"
#include "core/mdp/checks.h"
#include "core/mdp/limits.h"

namespace ird {
namespace {

constexpr double kDefaultSlipRate = 0.1;

absl::StatusOr<Matrix> RejectedWeights(const FeatureTable& features, const Choice& choice) {
  if (choice.rejected.empty() || choice.rejected.size() > kMaxRivals) {
    return Invalid("choice.rejected", "there are ", choice.rejected.size(),
                   " rejected proxies, but there must be from 1 to ", kMaxRivals);
  }
  Matrix weights(choice.rejected.size(), features.feature_count());
  for (int i = 0; i < weights.rows(); ++i) {
    IRD_ASSIGN_OR_RETURN(
        weights.row(i),
        features.Align(choice.rejected[i], absl::StrCat("choice.rejected[", i, "].values")));
  }
  return weights;
}

absl::StatusOr<Observation> ObserveChoice(const World& world, const Proxy& proxy,
                                          const Context& context) {
  const Choice& choice = *proxy.choice;
  if (proxy.price_list) return Invalid("price_list", "a pick from a list is not a price list");
  const double beta = choice.beta.value_or(1);
  const double slip_rate = choice.slip_rate.value_or(choice.beta ? 0 : kDefaultSlipRate);
  IRD_RETURN_IF_ERROR(CheckPositive(beta, "choice.beta"));
  IRD_RETURN_IF_ERROR(CheckFraction(slip_rate, "choice.slip_rate"));
  IRD_ASSIGN_OR_RETURN(const Matrix rejected, RejectedWeights(world.features(), choice));
  IRD_ASSIGN_OR_RETURN(Observation observation,
                       world.is_site() ? ObservePricePick(*world.site(), proxy, rejected)
                                       : ObservePick(*world.episodes(), proxy, rejected, context));
  Pick& pick = std::get<Pick>(observation.evidence);
  pick.beta = beta;
  pick.slip_rate = slip_rate;
  return observation;
}

}  // namespace

bool NeedsEpisodes(const World& world, const Proxy& proxy) {
  return !world.is_site() && !proxy.price_list;
}

absl::StatusOr<Observation> Observe(const World& world, const Proxy& proxy,
                                    const Context& context) {
  if (proxy.rationality) IRD_RETURN_IF_ERROR(CheckPositive(*proxy.rationality, "rationality"));
  if (NeedsEpisodes(world, proxy)) {
    IRD_RETURN_IF_ERROR(world.episodes().status());
  } else if (world.site() == nullptr) {
    return Invalid("price_list", "only a grid takes one, and this world is tabular");
  } else if (!std::holds_alternative<NamedValues>(proxy.reward)) {
    return Invalid("table", world.is_site() ? "a proxy on a site is a price list: give weights"
                                            : "a price list gives weights");
  }
  // The observation keeps a copy of the world's rows, and building it takes a second copy.
  if (NeedsEpisodes(world, proxy) || proxy.choice) {
    const FeatureTable& features = world.features();
    const int64_t rivals = proxy.choice ? std::ssize(proxy.choice->rejected) : 0;
    IRD_RETURN_IF_ERROR(context.MakeRoom(2 * features.distinct().bytes() +
                                         3 * sizeof(double) * rivals * features.feature_count()));
  }
  if (proxy.choice) return ObserveChoice(world, proxy, context);
  if (NeedsEpisodes(world, proxy)) return ObserveWritten(*world.episodes(), proxy, context);
  return ObservePrices(world, proxy);
}

double TypicalShortfall(const Vector& rewards, const Vector& counts, double best) {
  if (rewards.size() == 0) return 1;
  const double rounding = 1e-12 * rewards.cwiseAbs().maxCoeff() + 1 / kMaxMagnitude;
  const Vector shortfalls = best - rewards.array();
  const Vector weights = (shortfalls.array() > rounding).select(counts, 0);
  return weights.isZero(0) ? 1 : WeightedQuantile(shortfalls, weights, 0.5);
}

}  // namespace ird
