#include <algorithm>
#include <cmath>

#include "core/mdp/mixture.h"
#include "core/mdp/soft_policy.h"
#include "core/mdp/value_iteration.h"
#include "core/planning/plan.h"
#include "core/risk/cvar.h"
#include "tests/core/worlds.h"

namespace ird::test {
namespace {

double CvarBySorting(const Vector& samples, double alpha) {
  std::vector<double> values(samples.begin(), samples.end());
  std::ranges::sort(values);
  const double tail = std::max(1.0, (1 - alpha) * values.size());
  double sum = 0;
  for (size_t i = 0; i < values.size(); ++i) sum += std::clamp(tail - i, 0.0, 1.0) * values[i];
  return sum / tail;
}

// Over the whole tree of actions and outcomes.
double Expectimax(const Mdp& mdp, const RewardTable& reward, int state, int steps) {
  double best = steps == 0 ? 0 : -HUGE_VAL;
  for (int action = 0; steps > 0 && action < mdp.action_count(); ++action) {
    double q = mdp.lengths()[action] * reward.at(state, action);
    mdp.ForEachOutcome(state, action, [&](int next, double p) {
      q += p * Expectimax(mdp, reward, next, steps - 1);
    });
    best = std::max(best, q);
  }
  return best;
}

RewardTable RewardOf(const Mdp& mdp, const Vector& weights) {
  return mdp.features().Tabulate(mdp.features().rows() * weights);
}

Vector RandomWeights(Random& random, const Mdp& mdp) {
  return RandomNormal(random, mdp.features().feature_count(), 1);
}

absl::StatusOr<Plan> PlanUnfenced(const SharedMdp& world, const Matrix& samples, double alpha,
                                  RiskScope scope) {
  const auto belief = Import({}, world->features().names(), samples);
  return PlanCautiously(*world, ModelOf(belief, {alpha, scope, Baseline::kNone, false}), {});
}

TEST(Cvar, EqualsSortingWithTiesAndPartSamples) {
  ForEachSimdTarget([] {
    Random random(1, "cvar");
    for (int trial = 0; trial < 200; ++trial) {
      Vector values = RandomNormal(random, 1 + random.Below(70), 1);
      if (trial % 2 == 0) values = values.array().round();
      for (const double alpha : {0.0, random.Uniform(), 1.0}) {
        EXPECT_NEAR(Cvar(values, alpha), CvarBySorting(values, alpha), 1e-12);
      }
    }
  });
}

TEST(Cvar, OfRowsEqualsSortingEachRow) {
  Random random(1, "rows");
  const Matrix rows = RandomNormal(random, 300, 3), weights = RandomNormal(random, 37, 3);
  const Vector offsets = RandomNormal(random, 37, 1);
  const Vector result = CvarOfRows(rows, weights, offsets, 0.8);
  for (int i = 0; i < rows.rows(); ++i) {
    EXPECT_NEAR(result[i], CvarBySorting(weights * rows.row(i).transpose() - offsets, 0.8), 1e-12);
  }
}

TEST(ValueIteration, EqualsExpectimaxForRewardsByStateAndByAction) {
  Random random(1, "rewards");
  for (const SharedMdp& world : Assorted(5, 3)) {
    for (const int stride : {1, world->action_count()}) {
      const Vector values = RandomNormal(random, world->state_count() * stride, 1);
      const RewardTable reward{{values.begin(), values.end()}, stride};
      double best = 0;
      for (const auto& [state, p] : world->initial())
        best += p * Expectimax(*world, reward, state, 3);
      ForEachSimdTarget([&] {
        const Plan plan = Unwrap(PlanLiterally(*world, reward, {}));
        EXPECT_NEAR(plan.objective, best, 1e-12);
        EXPECT_NEAR(plan.occupancy.Total(*world, reward), best, 1e-12);
        EXPECT_NEAR(Unwrap(OptimalValue(*world, reward, {})), best, 1e-12);
      });
    }
  }
}

TEST(ValueIteration, TellsApartMoreActionsThanFitInAByte) {
  const SharedMdp world =
      RandomTabular(1, {.states = 2, .actions = 3000, .outcomes = 1, .horizon = 1});
  const Plan plan = Unwrap(PlanLiterally(*world, RewardOf(*world, Vector{{0, 1}}), {}));
  Eigen::Index best = 0;
  EnumerateTrajectories(*world).col(1).maxCoeff(&best);
  ASSERT_GT(best, 255);
  EXPECT_EQ(plan.path.actions[0], best);
}

TEST(ValueIteration, GivesTheSameValueOnThreads) {
  ThreadPool pool(3);
  for (const SharedMdp& world : {RandomGrid(1, 301, 203, 6, {.diagonal = true, .slip = 0.1}),
                                 RandomTabular(1, {.states = 23'001, .by_action = false})}) {
    Random random(1, "weights");
    const RewardTable reward = RewardOf(*world, RandomWeights(random, *world));
    const Optimum alone = Unwrap(ValueIteration(*world, reward, {}));
    const Optimum shared = Unwrap(ValueIteration(*world, reward, {.pool = &pool}));
    EXPECT_EQ(alone.value, shared.value);
    int differences = 0;
    for (int state = 0; state < world->state_count(); ++state) {
      differences += alone.policy->action(0, state) != shared.policy->action(0, state) ? 1 : 0;
    }
    EXPECT_EQ(differences, 0);
  }
}

TEST(ComputeOccupancy, EqualsTheDenseRecursionOnALargerSlipperyGrid) {
  const SharedMdp world = RandomGrid(3, 23, 17, 50, {.diagonal = true, .slip = 0.3});
  ForEachSimdTarget([&] {
    const Plan plan = Unwrap(PlanLiterally(*world, RewardOf(*world, Vector{{-1, -2, 3, 0.1}}), {}));
    EXPECT_LT((plan.occupancy.FeatureTotals(*world) - ExpectedTotals(*world, *plan.policy)).norm(),
              1e-10);
  });
}

TEST(ComputeOccupancy, EqualsTheDenseRecursionWhereRowsAreLong) {
  const SharedMdp world = RandomTabular(1, {.states = 300, .outcomes = 11, .horizon = 6});
  const Plan plan = Unwrap(PlanLiterally(*world, RewardOf(*world, Vector{{1, -1}}), {}));
  const Vector totals = ExpectedTotals(*world, *plan.policy);
  EXPECT_LT((plan.occupancy.FeatureTotals(*world) - totals).norm(), 1e-10);
  EXPECT_NEAR(plan.objective, totals[0] - totals[1], 1e-10);
}

TEST(SoftPolicy, IsTheTextbookAgents) {
  Random random(1, "weights");
  for (const SharedMdp& world : Assorted(2, 7)) {
    const Vector weights = RandomWeights(random, *world);
    const auto policy = Unwrap(SoftPolicy(*world, RewardOf(*world, weights), {}));
    const Vector totals = Unwrap(ComputeOccupancy(*world, *policy, {})).FeatureTotals(*world);
    EXPECT_LT((totals - TextbookSoftAgent(*world, weights).totals).norm(), 1e-10);
  }
}

TEST(Mix, KeepsTheLotterysExpectedTotals) {
  Random random(1, "weights");
  for (const SharedMdp& world : Assorted(3, 9)) {
    std::vector<WeightedPolicy> parts;
    Vector expected = Vector::Zero(world->features().feature_count());
    for (const double weight : {0.2, 0.5, 0.3}) {
      const RewardTable reward = RewardOf(*world, RandomWeights(random, *world));
      parts.push_back({Unwrap(ValueIteration(*world, reward, {})).policy, weight});
      expected += weight * ExpectedTotals(*world, *parts.back().policy);
    }
    EXPECT_LT((ExpectedTotals(*world, *Unwrap(Mix(*world, parts, {}))) - expected).norm(), 1e-10);
  }
}

// Grass is good and mud bad, or the other way round. Either way alone risks -1; a coin risks
// nothing.
TEST(TrajectoryScope, TossesACoinWhereThatIsBest) {
  const SharedMdp world = Drawn({".g", "m#"}, 2);
  const Matrix samples{{-5, 1, -1}, {-5, -1, 1}};
  EXPECT_NEAR(Unwrap(PlanUnfenced(world, samples, 1, RiskScope::kStep)).objective, -6, 1e-12);
  const Plan plan = Unwrap(PlanUnfenced(world, samples, 1, RiskScope::kTrajectory));
  EXPECT_NEAR(plan.objective, -5, 1e-9);
  EXPECT_LT((ExpectedTotals(*world, *plan.policy) - Vector{{1, 0.5, 0.5}}).norm(), 1e-9);
}

TEST(TrajectoryScope, AchievesItsObjectiveAndBeatsEveryTrajectoryAndTheStepPlan) {
  Random random(1, "samples");
  for (const SharedMdp& world : Assorted(4, 4)) {
    const Matrix samples = RandomNormal(random, 23, world->features().feature_count());
    for (const double alpha : {0.0, 0.7, 1.0}) {
      const auto value = [&](const Vector& totals) {
        return CvarBySorting(samples * totals, alpha);
      };
      const Plan plan = Unwrap(PlanUnfenced(world, samples, alpha, RiskScope::kTrajectory));
      const Plan step = Unwrap(PlanUnfenced(world, samples, alpha, RiskScope::kStep));
      EXPECT_NEAR(value(ExpectedTotals(*world, *plan.policy)), plan.objective, 1e-9);
      EXPECT_LT(plan.optimality_gap, 1e-6);
      EXPECT_GE(plan.objective + 1e-6, value(ExpectedTotals(*world, *step.policy)));
      if (!world->is_deterministic() || world->action_count() > 4) continue;
      const Matrix trajectories = EnumerateTrajectories(*world);
      for (const auto& totals : trajectories.rowwise())
        EXPECT_GE(plan.objective + 1e-6, value(totals));
    }
  }
}

}  // namespace
}  // namespace ird::test
