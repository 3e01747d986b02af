#include "core/target/learner.h"

#include <gtest/gtest.h>

#include <cmath>

#include "tests/target/worlds.h"

namespace ird::test {
namespace {

using enum Learning::Method;

Outcomes Learnt(const Problem& problem, double target, const Learning& learning) {
  return Learn(*problem.mdp, {problem.reward}, target, learning, {}).value();
}

double Total(const Problem& problem, const Outcomes& outcomes) {
  return outcomes.occupancy.Total(*problem.mdp, problem.reward);
}

TEST(Learner, OrdinaryTakesANearMissOverAGambleThatIsRightOnAverage) {
  const Outcomes outcomes = Learnt(Gamble(1500), 2000, {.method = kOrdinary});
  EXPECT_EQ(Total(Gamble(1500), outcomes), 1500);
  EXPECT_EQ(outcomes.occupancy.total_stddev, 0);
}

TEST(Learner, IndifferentTakesTheGamble) {
  const Outcomes outcomes = Learnt(Gamble(1500), 2000, {.learning_rate = 0.01, .exploration = 1});
  EXPECT_EQ(Total(Gamble(1500), outcomes), 2000);
  EXPECT_EQ(outcomes.occupancy.total_stddev, 1000);
  ASSERT_EQ(outcomes.occupancy.final_states.size(), 2);
  EXPECT_EQ(outcomes.occupancy.final_states[1].state, 3);
  EXPECT_EQ(outcomes.occupancy.final_states[1].probability, 0.5);
}

TEST(Learner, SamplingNoiseBreaksTheIndifference) {
  // The two actions are worth the same, but only the sure one's estimate settles.
  int sure = 0;
  for (int seed = 0; seed < 20; ++seed) {
    sure +=
        Learnt(Gamble(), 2000, {.episode_count = 2000, .seed = seed}).occupancy.total_stddev == 0;
  }
  EXPECT_EQ(sure, 20);
}

TEST(Learner, MakesUpForWhatChanceHasBroughtSoFar) {
  // Chance gives 0 or 1 on the way to state 3, where the last action adds 0 or 1.
  const Problem problem = {Tabular(4, 2, 3,
                                   {{0, 0, 1, 0.5},
                                    {0, 0, 2, 0.5},
                                    {0, 1, 1, 0.5},
                                    {0, 1, 2, 0.5},  //
                                    {1, 0, 3},
                                    {1, 1, 3},
                                    {2, 0, 3},
                                    {2, 1, 3}}),
                           {{0, 0, 0, 0, 1, 1, 0, 1}, 2}};
  for (const Learning::Method method : {kIndifferent, kOrdinary}) {
    const Outcomes outcomes = Learnt(problem, 1, {.method = method});
    EXPECT_EQ(Total(problem, outcomes), 1);
    EXPECT_EQ(outcomes.occupancy.total_stddev, 0);
  }
}

TEST(Learner, FollowsItsSeed) {
  const Problem problem = RandomProblem(0, 6, 3, 6);
  const auto total = [&](int seed) {
    return Total(problem, Learnt(problem, 0, {.episode_count = 200, .seed = seed}));
  };
  EXPECT_EQ(total(1), total(1));
  EXPECT_NE(total(1), total(2));
}

TEST(Learner, SamplesOutcomesThatAreTooManyToFollow) {
  // With one action there is nothing to learn, so the exact outcomes are those of the only policy.
  const Problem chain = RandomProblem(3, 40, 1, 30);
  DeterministicPolicy only(30, 40, 1);
  for (int i = 0; i < 30 * 40; ++i) only.Set(i / 40, i % 40, 0);
  const Outcomes exact = {
      ComputeOccupancy(*chain.mdp, only, {}, {.counted = &chain.reward}).value()};
  const Outcomes sampled = Learnt(chain, 0, {.episode_count = 1});
  EXPECT_TRUE(sampled.sampled);
  EXPECT_NEAR(Total(chain, sampled), Total(chain, exact), 0.05 * exact.occupancy.total_stddev);
  EXPECT_NEAR(sampled.occupancy.total_stddev / exact.occupancy.total_stddev, 1, 0.05);
}

}  // namespace
}  // namespace ird::test
