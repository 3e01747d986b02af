#include "core/risk/answers.h"

namespace ird {

namespace {

// How far below the median is "far worse", in deviations before the picks. A Gaussian that is cut
// off on one side still reaches over 1.1 deviations below its median, so it is not settled.
constexpr double kFarWorse = 0.8;

}  // namespace

std::vector<int> DoubtingSamples(const Posterior& posterior, const Vector& row) {
  const Vector from_best = row - posterior.training()->best;
  const Vector rewards = posterior.weights() * from_best;
  const double before = (posterior.spread_before_picks().transpose() * from_best).norm();
  // If the reward was certain before the picks, they are no evidence about it: every sample doubts.
  const bool can_settle = before > 1e-6 * posterior.training()->typical_cost;
  const double far_worse = can_settle ? SpreadOf(rewards).median - kFarWorse * before : HUGE_VAL;
  std::vector<int> doubting;
  for (int sample = 0; sample < rewards.size(); ++sample) {
    if (rewards[sample] < far_worse) doubting.push_back(sample);
  }
  return doubting;
}

}  // namespace ird
