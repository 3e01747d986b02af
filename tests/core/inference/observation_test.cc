#include "gmock/gmock.h"
#include "tests/core/worlds.h"

namespace ird::test {
namespace {

using testing::HasSubstr;

SharedMdp Yard() { return Drawn({"..g...", ".gg.g.", "......", "...g.T"}); }

TEST(Observe, ChoosesARationalityThatCancelsTheRewardsUnits) {
  const auto small = Observed(Yard(), {NamedValues{{"dirt", -0.001}, {"grass", -0.003}}});
  const auto large = Observed(Yard(), {NamedValues{{"dirt", -100}, {"grass", -300}}});
  EXPECT_NEAR(small->rationality / large->rationality, 1e5, 1e-6);
  EXPECT_LT((small->written()->totals - large->written()->totals).norm(), 1e-9);
}

TEST(Observe, DoublesTheRationalityUntilTheAgentGainsFourFifths) {
  const SharedMdp world = Drawn({"........T"}, 12);
  const Vector weights{{-1, 0}};
  const auto gain = [&](double rationality) {
    const auto value = [&](double r) {
      return TextbookSoftAgent(*world, r * weights).totals.dot(weights);
    };
    return (value(rationality) - value(0)) / (-8 - value(0));
  };
  const double rationality = Observed(world, {NamedValues{{"dirt", -1}}})->rationality;
  EXPECT_GE(gain(rationality), 0.8);
  EXPECT_LT(gain(rationality / 2), 0.8);
}

TEST(Observe, TakesATableLikeTheWeightsThatMadeIt) {
  const SharedMdp world = RandomGrid(1, 4, 4, 9, {.diagonal = true});
  const NamedValues weights = {{"dirt", -1}, {"grass", 0}, {"slope", 0.3}};
  const auto by_table = Observed(world, {Unwrap(TabulateReward(*world, weights)).values});
  EXPECT_LT((by_table->written()->totals - Observed(world, {weights})->written()->totals).norm(),
            1e-9);
}

TEST(Observe, RefusesAFeatureThatTheWorldLacks) {
  EXPECT_THAT(Observe(Unwrap(BuildWorld(DrawnSpec({"..g.T"}))), {NamedValues{{"gras", 1}}}, {})
                  .status()
                  .message(),
              HasSubstr("weights.values: \"gras\" is not a feature of this world, which has dirt"));
}

TEST(Posterior, DoesNotCountUnreachableStatesAsSeen) {
  const auto belief = Learn({Observed(Drawn({"..#L", ".T##"}), {NamedValues{{"dirt", -1}}})});
  for (const WeightSummary& weight : belief->posterior->Summarize()) {
    EXPECT_EQ(weight.seen, weight.feature != "lava");
  }
}

TEST(Posterior, SummarisesWeightsInTheDesignersUnits) {
  const auto belief = Learn({Observed(Yard(), {NamedValues{{"dirt", -10}, {"grass", -30}}})});
  for (const WeightSummary& weight : belief->posterior->Summarize()) {
    EXPECT_LE(weight.spread.low, *weight.written + 1e-9) << weight.feature;
    EXPECT_GE(weight.spread.high, *weight.written - 1e-9) << weight.feature;
    EXPECT_LT(weight.spread.high - weight.spread.low, 30) << weight.feature;
  }
}

TEST(Posterior, RefusesSamplesThatLackAFeature) {
  EXPECT_THAT(GatherEvidence({Observed(Yard(), {NamedValues{{"dirt", 0}, {"grass", 0}}})},
                             {"dirt", "target"})
                  .status()
                  .message(),
              HasSubstr("samples.feature_names: \"grass\" is missing"));
}

}  // namespace
}  // namespace ird::test
