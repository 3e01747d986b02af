#include "core/mdp/soft_sweep.h"

#include <cmath>

#include "tests/core/worlds.h"

namespace ird::test {
namespace {

void ExpectAgent(const SoftSweep::Agents& agents, int i, const SoftAgent& expected) {
  EXPECT_NEAR(agents.log_partition[i], expected.log_partition,
              1e-11 * (1 + std::abs(expected.log_partition)));
  EXPECT_LT((agents.totals.row(i).transpose() - expected.totals).norm(),
            1e-8 * (1 + expected.totals.norm()));
}

// From tiny to so large that exp overflows, side by side in the lanes.
Matrix WeightsOfEveryScale(int seed, const Mdp& mdp) {
  Random random(seed, "weights");
  const Vector scales{{0, 0.01, 1, 1, 3, 1, 1, 1, 30, 1e3, 1e5}};
  return scales.asDiagonal() * RandomNormal(random, 11, mdp.features().feature_count());
}

TEST(SoftSweep, EqualsTheSumOverAllTrajectories) {
  for (const SharedMdp& world : Assorted(1, 4)) {
    if (!world->is_deterministic()) continue;
    const Matrix trajectories = EnumerateTrajectories(*world),
                 weights = WeightsOfEveryScale(1, *world);
    ForEachSimdTarget([&] {
      const auto agents =
          Unwrap(SoftSweep::Create(*world, world->features(), {})->RunAll(weights, {}));
      for (int i = 0; i < weights.rows(); ++i) {
        const Eigen::ArrayXd returns = trajectories * weights.row(i).transpose();
        const Vector mass = (returns - returns.maxCoeff()).exp();
        ExpectAgent(agents, i,
                    {returns.maxCoeff() + std::log(mass.sum()),
                     trajectories.transpose() * mass / mass.sum()});
      }
    });
  }
}

TEST(SoftSweep, EqualsTheTextbookRecursionOnRandomWorlds) {
  for (int seed = 0; seed < 3; ++seed) {
    for (const SharedMdp& world : Assorted(seed, 1 + 6 * seed)) {
      const Matrix weights = WeightsOfEveryScale(seed, *world);
      std::vector<SoftAgent> expected(weights.rows());
      for (int i = 0; i < weights.rows(); ++i)
        expected[i] = TextbookSoftAgent(*world, weights.row(i));
      ForEachSimdTarget([&] {
        const auto agents =
            Unwrap(SoftSweep::Create(*world, world->features(), {})->RunAll(weights, {}));
        for (int i = 0; i < weights.rows(); ++i) ExpectAgent(agents, i, expected[i]);
      });
    }
  }
}

TEST(SoftSweep, IsExactOverHorizonsThatNeedCheckpoints) {
  for (const double slip : {0.0, 0.1}) {
    const SharedMdp world = RandomGrid(2, 10, 10, slip == 0 ? 2500 : 500, {.slip = slip});
    const Matrix weights{{-1, -3, -0.5, 0.1}};
    ExpectAgent(Unwrap(SoftSweep::Create(*world, world->features(), {})->RunAll(weights, {})), 0,
                TextbookSoftAgent(*world, weights.row(0)));
  }
}

// The only way to the target crosses mud whose exp(reward) is 0 in floating point, yet it pays.
TEST(SoftSweep, NoticesAnUnderflowThatMatters) {
  const SharedMdp world = Drawn({"..m.T"}, 600);
  const Matrix weights{{-2, -800, 0}};
  const auto agents = Unwrap(SoftSweep::Create(*world, world->features(), {})->RunAll(weights, {}));
  EXPECT_NEAR(agents.totals(0, 1), 1, 1e-9);
  ExpectAgent(agents, 0, TextbookSoftAgent(*world, weights.row(0)));
}

TEST(SoftSweep, StopsWhenInterrupted) {
  const SharedMdp world = RandomGrid(1, 100, 100, 100'000, {});
  const Context context{.interrupt = [] { return absl::CancelledError(); }};
  EXPECT_TRUE(absl::IsCancelled(SoftSweep::Create(*world, world->features(), {})
                                    ->RunAll(Matrix::Zero(1, 4), context)
                                    .status()));
}

}  // namespace
}  // namespace ird::test
