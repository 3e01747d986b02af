#include "core/questions/levels.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/compute/statistics.h"

namespace ird {
namespace {

// The levels to try, in typical costs. The first pays the agent to stay on the terrain. Beyond the
// last, no designer could tell one detour from another.
constexpr std::array kMultiples = {0.5, -0.3, -0.6, -1.0, -1.5, -2.5, -5.0, -12.0, -40.0};

}  // namespace

RewardScale::RewardScale(const Knowledge& knowledge)
    : magnitudes_(knowledge.features->Magnitudes()) {
  if (const std::optional<Training>& training = knowledge.belief->posterior->training()) {
    typical_cost_ = training->typical_cost;
  }
  // The median, over familiar states, of how far the reward is from the best training state's.
  const Vector costs = knowledge.Rewards(knowledge.familiar).colwise().mean().cwiseAbs();
  const Vector counts = (costs.array() > 1e-6 * typical_cost_)
                            .select(knowledge.features->counts()(knowledge.familiar), 0);
  if (!counts.isZero(0)) typical_cost_ = WeightedQuantile(costs, counts, 0.5);
}

Levels RewardScale::LevelsFor(const Vector& samples) const {
  const Spread spread = SpreadOf(samples);
  // If the reward is known this well, try the posterior's own range.
  if (spread.stddev < typical_cost_ / 2)
    return {{spread.low, spread.median, spread.high}, spread.median};

  Levels levels = {.rest = std::clamp(spread.low, typical_cost_ * kMultiples.back(),
                                      typical_cost_ * kMultiples[1])};
  levels.tried = {levels.rest};
  for (const double multiple : kMultiples) {
    const double level = typical_cost_ * multiple;
    if (std::abs(level - spread.median) < 3 * spread.stddev + typical_cost_)
      levels.tried.push_back(level);
  }
  return levels;
}

Vector RewardScale::Round(Vector weights) const {
  for (int feature = 0; feature < weights.size(); ++feature) {
    if (magnitudes_[feature] == 0) continue;
    const double fine = typical_cost_ / magnitudes_[feature] / 50;
    const double step = std::pow(10, std::floor(std::log10(fine)));
    // Adding 0 turns -0 into 0.
    weights[feature] = step * std::round(weights[feature] / step) + 0.0;
  }
  return weights;
}

}  // namespace ird
