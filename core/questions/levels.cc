#include "core/questions/levels.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/compute/statistics.h"

namespace ird {
namespace {

// In typical costs. The first makes the agent camp on the terrain. Past the last, no designer could
// tell one detour from another.
constexpr std::array kRungs = {0.5, -0.3, -0.6, -1.0, -1.5, -2.5, -5.0, -12.0, -40.0};

}  // namespace

Ladder::Ladder(const FeatureTable& features, const Belief& belief, std::vector<int> familiar)
    : rationality_(belief.posterior().rationality()), magnitudes_(features.Magnitudes()) {
  // The median, over familiar states, of how far the reward is from the best training state's.
  const Vector mean = belief.weights().colwise().mean();
  const double best = belief.best_rewards().mean();
  const auto cost = [&](int kind) { return std::abs(features.rows().row(kind).dot(mean) - best); };
  std::erase_if(familiar, [&](int kind) { return cost(kind) < 1e-6; });
  std::ranges::sort(familiar, {}, cost);
  double left = features.counts()(familiar).sum() / 2;
  for (size_t i = 0; left > 0; ++i) {
    typical_cost_ = cost(familiar[i]);
    left -= features.counts()[familiar[i]];
  }
}

Levels Ladder::LevelsFor(const Vector& samples) const {
  const Spread spread = SpreadOf(samples);
  // Known well enough for the posterior's own range to be a sensible one.
  if (spread.stddev < typical_cost_ / 2)
    return {{spread.low, spread.median, spread.high}, spread.median};

  Levels levels = {
      .rest = std::clamp(spread.low, typical_cost_ * kRungs.back(), typical_cost_ * kRungs[1])};
  levels.tried = {levels.rest};
  for (const double rung : kRungs) {
    const double level = typical_cost_ * rung;
    if (std::abs(level - spread.median) < 3 * spread.stddev + typical_cost_)
      levels.tried.push_back(level);
  }
  return levels;
}

Vector Ladder::Round(Vector weights) const {
  for (int feature = 0; feature < weights.size(); ++feature) {
    if (magnitudes_[feature] == 0) continue;
    const double fine = typical_cost_ / rationality_ / magnitudes_[feature] / 50;
    const double step = rationality_ * std::pow(10, std::floor(std::log10(fine)));
    weights[feature] = step * std::round(weights[feature] / step) + 0.0;  // The sum mends -0.
  }
  return weights;
}

}  // namespace ird
