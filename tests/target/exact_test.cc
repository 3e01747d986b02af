#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "core/target/range.h"
#include "core/target/target.h"
#include "core/target/tilt.h"
#include "tests/target/worlds.h"

namespace ird::test {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

TargetPlan Meet(const Problem& problem, const Target& target) {
  return PlanToTarget(*problem.mdp, problem.reward, target, {}).value();
}

TotalRange RangeOf(const Problem& problem) {
  return TotalRange::Of(*problem.mdp, {problem.reward}, {}).value();
}

std::vector<double> Odds(const Problem& problem, const Policy& policy, int step, int state) {
  std::vector<double> odds(problem.mdp->action_count());
  policy.Probabilities(step, state, absl::MakeSpan(odds));
  return odds;
}

struct Moments {
  double total = 0;
  double square = 0;
  double departures = 0;  // From action 0.
};

// Over every trajectory, one by one.
void Enumerate(const Problem& problem, const Policy& policy, int step, int state, double chance,
               double collected, Moments& moments) {
  if (step == problem.mdp->horizon()) {
    moments.total += chance * collected;
    moments.square += chance * collected * collected;
    return;
  }
  const std::vector<double> odds = Odds(problem, policy, step, state);
  for (int action = 0; action < std::ssize(odds); ++action) {
    if (odds[action] == 0) continue;
    if (action != 0) moments.departures += chance * odds[action];
    const double gain = problem.mdp->lengths()[action] * problem.reward.at(state, action);
    problem.mdp->ForEachOutcome(state, action, [&](int next, double probability) {
      Enumerate(problem, policy, step + 1, next, chance * odds[action] * probability,
                collected + gain, moments);
    });
  }
}

Moments Enumerate(const Problem& problem, const Policy& policy) {
  Moments moments;
  Enumerate(problem, policy, 0, 0, 1, 0, moments);
  return moments;
}

Problem OnGrid(const std::vector<absl::string_view>& rows, int horizon,
               Grid::Options options = {}) {
  const auto mdp = std::make_shared<const Mdp>(
      BuildWorld(GridSpec{.horizon = horizon,
                          .rows = rows,
                          .terrains = {{"."}, {"G", {{"goal", 1}}, false, true}},
                          .start = Cell{0, 0},
                          .options = options})
          ->episodes()
          .value());
  return {mdp, TabulateReward(*mdp, NamedValues{{"goal", 1}}).value()};
}

TEST(Target, IsIndifferentToVariance) {
  const TargetPlan plan = Meet(Gamble(), {2000});
  EXPECT_THAT(Odds(Gamble(), *plan.policy, 0, 0), ElementsAre(0.5, 0.5));
  EXPECT_NEAR(plan.outcomes.occupancy.total_stddev, 1000 / std::sqrt(2), 1e-9);
}

TEST(Target, WithMostEntropyIsTheGibbsDistribution) {
  // Rewards 0, 1 and 2 at odds of 1 : 2 : 4 give 10/7 a step.
  const Problem bandit = {Tabular(1, 3, 7, {}), {{0, 1, 2}, 3}};
  EXPECT_THAT(
      Odds(bandit, *Meet(bandit, {10}).policy, 3, 0),
      ElementsAre(DoubleNear(1. / 7, 1e-11), DoubleNear(2. / 7, 1e-11), DoubleNear(4. / 7, 1e-11)));
}

TEST(Target, AtTheEndOfTheRangeTakesEveryBestPathEqually) {
  // Of the three shortest paths, one starts downwards and two to the right.
  const Problem problem = OnGrid({"...",  //
                                  "..G"},
                                 5);
  const TargetPlan plan = Meet(problem, {2});
  EXPECT_THAT(Odds(problem, *plan.policy, 0, 0),
              ElementsAre(0, DoubleNear(1. / 3, 1e-12), 0, DoubleNear(2. / 3, 1e-12)));
  EXPECT_EQ(plan.outcomes.occupancy.total_stddev, 0);
}

TEST(Target, MeetsAnyTotalInRangeWithTheDeviationThatEnumerationGives) {
  for (int seed = 0; seed < 6; ++seed) {
    const Problem problem = seed > 0 ? RandomProblem(seed, 4, 2, 5)
                                     : OnGrid({"..", ".G"}, 3, {.diagonal = true, .slip = 0.2});
    const TotalRange range = RangeOf(problem);
    for (const double share : {0.0, 1e-9, 0.02, 0.5, 0.9, 1 - 1e-7, 1.0}) {
      for (const std::optional<int> default_action : {std::optional<int>(), std::optional(0)}) {
        const double total = range.lowest().value + share * range.width();
        const TargetPlan plan = Meet(problem, {total, default_action});
        const Moments moments = Enumerate(problem, *plan.policy);
        SCOPED_TRACE(testing::Message() << "seed " << seed << ", share " << share);
        EXPECT_NEAR(moments.total, total, 1e-10);
        EXPECT_NEAR(plan.outcomes.occupancy.Total(*problem.mdp, problem.reward), total, 1e-10);
        EXPECT_NEAR(std::pow(plan.outcomes.occupancy.total_stddev, 2),
                    moments.square - total * total, 1e-8);
      }
    }
  }
}

TEST(Target, DoesNotDependOnTheRewardsUnits) {
  const Problem problem = RandomProblem(1, 5, 3, 6);
  const double total = RangeOf(problem).highest().value - 1;
  for (const std::optional<int> default_action : {std::optional<int>(), std::optional(0)}) {
    const double stddev = Meet(problem, {total, default_action}).outcomes.occupancy.total_stddev;
    for (const double unit : {1e-40, -1.0, 1e40}) {
      const Problem scaled = {problem.mdp, Quantity{problem.reward}.Scaled(unit)};
      const Outcomes outcomes = Meet(scaled, {unit * total, default_action}).outcomes;
      EXPECT_NEAR(outcomes.occupancy.Total(*scaled.mdp, scaled.reward) / unit, total, 1e-9);
      EXPECT_NEAR(outcomes.occupancy.total_stddev / std::abs(unit), stddev, 1e-7);
    }
  }
}

TEST(Target, KeepsASmallDeviationBesideALargeTotal) {
  const Problem coin = {Tabular(1, 2, 100, {}), {{1e9, 1e9 + 1}, 2}};
  EXPECT_NEAR(Meet(coin, {1e11 + 50}).outcomes.occupancy.total_stddev, 5, 1e-3);
}

TEST(Target, IsNotUpsetByAStateThatCannotBeReached) {
  const Problem problem = {Tabular(2, 2, 4, {}), {{0, 1, 1e40, -1e40}, 2}};
  EXPECT_NEAR(Enumerate(problem, *Meet(problem, {1}).policy).total, 1, 1e-10);
}

TEST(Target, DepartsAsSeldomAsTheBestMixtureOfAllDeterministicPolicies) {
  constexpr int kStates = 2;
  constexpr int kSteps = 3;
  for (int seed = 0; seed < 8; ++seed) {
    const Problem problem = RandomProblem(seed, kStates, 2, kSteps);
    std::vector<Moments> corners;
    for (int bits = 0; bits < 1 << kStates * kSteps; ++bits) {
      DeterministicPolicy policy(kSteps, kStates, 2);
      for (int i = 0; i < kStates * kSteps; ++i)
        policy.Set(i / kStates, i % kStates, bits >> i & 1);
      corners.push_back(Enumerate(problem, policy));
    }
    const TotalRange range = RangeOf(problem);
    for (const double share : {0.0, 0.1, 0.4, 0.8, 1.0}) {
      const double total = range.lowest().value + share * range.width();
      double fewest = kSteps;
      for (const Moments& low : corners) {
        if (std::abs(low.total - total) < 1e-12) fewest = std::min(fewest, low.departures);
        for (const Moments& high : corners) {
          if (low.total >= total || high.total <= total) continue;
          const double part = (total - low.total) / (high.total - low.total);
          fewest = std::min(fewest, std::lerp(low.departures, high.departures, part));
        }
      }
      EXPECT_NEAR(Enumerate(problem, *Meet(problem, {total, 0}).policy).departures, fewest, 1e-8);
    }
  }
}

TEST(Target, FindsTheTiltInAFewSweeps) {
  const std::vector<Problem> problems = {
      RandomProblem(0, 30, 4, 40), OnGrid({"........", "........", "........", ".......G"}, 80),
      OnGrid({"........", "........", "........", ".......G"}, 80,
             {.diagonal = true, .slip = 0.1})};
  for (const Problem& problem : problems) {
    const TotalRange range = RangeOf(problem);
    for (const double share : {0.001, 0.1, 0.3, 0.6, 0.9, 0.999}) {
      const double total = range.lowest().value + share * range.width();
      EXPECT_LE(FindTilt(*problem.mdp, {problem.reward}, range, total, {})->sweeps, 7) << share;
    }
  }
}

TEST(Target, RefusesWhatCannotBeMet) {
  const Problem problem = Gamble(1500);
  const auto refusal = [&](const Target& target) {
    return PlanToTarget(*problem.mdp, problem.reward, target, {})
        .status()
        .ToString(absl::StatusToStringMode::kWithNoExtraData);
  };
  EXPECT_EQ(refusal({2000.001}),
            "OUT_OF_RANGE: target: 2000.001 is out of reach; the expected total can be from 1500 "
            "to 2000");
  EXPECT_EQ(refusal({2000 + 1e-10}), "OK");
  EXPECT_THAT(refusal({NAN}), StartsWith("INVALID_ARGUMENT: target:"));
  EXPECT_THAT(refusal({1600, 2}), StartsWith("INVALID_ARGUMENT: default_action:"));
  EXPECT_THAT(refusal({1600, -1}), HasSubstr("-1"));
  EXPECT_THAT(refusal({1600, {}, Learning{.learning_rate = 0}}),
              StartsWith("INVALID_ARGUMENT: learning.learning_rate:"));
  EXPECT_THAT(refusal({1600, {}, Learning{.episode_count = 2'000'000'000}}),
              StartsWith("INVALID_ARGUMENT: learning.episode_count:"));
}

TEST(Target, StopsWhenInterrupted) {
  const Problem problem = RandomProblem(0, 30, 4, 40);
  const Context cancelled = {.interrupt = [] { return absl::CancelledError(); }};
  for (const Target& target : {Target{0}, Target{0, {}, Learning{}}}) {
    EXPECT_TRUE(
        absl::IsCancelled(PlanToTarget(*problem.mdp, problem.reward, target, cancelled).status()));
  }
}

}  // namespace
}  // namespace ird::test
