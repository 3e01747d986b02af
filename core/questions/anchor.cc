#include "core/questions/anchor.h"

#include <algorithm>
#include <cmath>

namespace ird {
namespace {

NamedValues PricesOf(const Observation& written) {
  Vector weights = *written.weights;
  if (!written.site) {
    weights -= written.seen_rewards.maxCoeff() * ConstantWeights(written.seen, written.seen_counts);
  }
  NamedValues prices;
  for (int feature = 0; feature < weights.size(); ++feature) {
    if (written.seen.col(feature).isZero(0)) continue;
    prices[written.names()[feature]] = weights[feature];
  }
  return prices;
}

}  // namespace

Matrix AnchoredWeights(const Belief& belief, const FeatureTable& features, double best_reward) {
  const Vector excess = belief.best_rewards().array() - best_reward;
  return belief.weights() -
         excess * ConstantWeights(features.rows(), features.counts()).transpose();
}

Matrix CountingWeights(const Belief& belief, const FeatureTable& features) {
  const Posterior& posterior = belief.posterior();
  if (!posterior.training() || posterior.samples().chain_count == 0) return belief.weights();
  const double best = posterior.training()->best_reward * posterior.rationality();
  return AnchoredWeights(belief, features, best) / posterior.rationality();
}

NamedValues WrittenPrices(const Posterior& posterior, const std::vector<std::string>& names) {
  NamedValues prices;
  for (const auto& observation : posterior.observations()) {
    if (!observation->is_written() || !observation->weights) continue;
    const NamedValues own = PricesOf(*observation);
    // The features that it shares with earlier proxies give the rate between their units.
    double earlier_sum = 0;
    double own_sum = 0;
    for (const auto& [name, price] : own) {
      if (!prices.contains(name)) continue;
      earlier_sum += std::abs(prices[name]);
      own_sum += std::abs(price);
    }
    const double rate = earlier_sum > 0 && own_sum > 0
                            ? earlier_sum / own_sum
                            : observation->rationality / posterior.rationality();
    for (const auto& [name, price] : own) prices.try_emplace(name, rate * price);
  }
  std::erase_if(prices, [&](const auto& entry) { return !std::ranges::count(names, entry.first); });
  return prices;
}

}  // namespace ird
