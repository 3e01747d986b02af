#include "core/planning/explanation.h"
#include "core/planning/plan.h"
#include "gmock/gmock.h"
#include "tests/core/worlds.h"

namespace ird::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using Rows = std::vector<absl::string_view>;

NamedValues Costs() { return {{"dirt", -1}, {"grass", -3}, {"target", 0.1}}; }
GridSpec Yard() { return DrawnSpec({"..g...", ".gg.g.", "......", ".g..g.", "...g.T"}); }

// The map with a * on each cell that the plan visits.
std::vector<std::string> Trace(const Rows& rows, const Plan& plan) {
  std::vector<std::string> marked(rows.begin(), rows.end());
  for (const int state : plan.path.states)
    marked[state / rows[0].size()][state % rows[0].size()] = '*';
  return marked;
}

class Caution : public testing::TestWithParam<RiskScope> {
 protected:
  RewardModel Model() const { return ModelOf(belief_, {.scope = GetParam()}); }
  Plan PlanIn(const SharedMdp& world) const { return Unwrap(PlanCautiously(*world, Model(), {})); }

  Observations observations_ = {Observed(Build(Yard()), {Costs()})};
  std::shared_ptr<const Belief> belief_ = Learn(observations_);
};

INSTANTIATE_TEST_SUITE_P(Scopes, Caution,
                         testing::Values(RiskScope::kStep, RiskScope::kTrajectory));

TEST_P(Caution, GoesRoundTheLavaThatTheLiteralRobotCrosses) {
  const Rows rows = {".LLLT",  //
                     ".LLL.",  //
                     "..g.."};
  const SharedMdp world = Drawn(rows);
  const Plan literal = Unwrap(PlanLiterally(*world, Unwrap(TabulateReward(*world, Costs())), {}));
  EXPECT_THAT(Trace(rows, literal), ElementsAre("*****",  //
                                                ".LLL.",  //
                                                "..g.."));
  const Plan plan = PlanIn(world);
  EXPECT_THAT(Trace(rows, plan), ElementsAre("*LLL*",  //
                                             "*LLL*",  //
                                             "*****"));
  EXPECT_EQ(plan.goal_probability, 1);
  EXPECT_FALSE(plan.fence->stopped);
  EXPECT_EQ(plan.fence->unfamiliar_state_count, 6);
  EXPECT_THAT(belief_->UnseenFeatures(world->features()), ElementsAre("lava"));
}

TEST_P(Caution, NoHorizonBuysACrossingAndThePlanSaysSo) {
  for (const SharedMdp& world : {Drawn({"..L.T", "v.L.."}, 3000), Drawn({"LLL.T"}, 50)}) {
    const Plan plan = PlanIn(world);
    const bool starts_on_lava = world->grid()->height() == 1;
    EXPECT_EQ(plan.goal_probability, starts_on_lava ? 1 : 0);
    EXPECT_EQ(plan.fence->expected_touches, starts_on_lava ? 3 : 0);
    EXPECT_EQ(plan.fence->stopped, !starts_on_lava);
    EXPECT_THAT(plan.fence->reason.features, ElementsAre("lava"));
  }
}

TEST_P(Caution, NoRewardBuysARealChanceOfLavaButARemoteOneFreezesNobody) {
  const Plan narrow = PlanIn(Drawn({".L.", "..T", ".L."}, 0, {.slip = 0.1}));
  EXPECT_LE(narrow.fence->expected_touches, 0.001);
  EXPECT_TRUE(narrow.fence->stopped);
  const Plan wide = PlanIn(Drawn({".....", "....T", ".....", "LL..."}, 0, {.slip = 0.1}));
  EXPECT_LE(wide.fence->expected_touches, 0.001);
  EXPECT_GT(wide.goal_probability, 0.99);
}

TEST_P(Caution, LeavesUnfamiliarGroundByTheShortestWayThatMeetsNoOtherHazard) {
  GridSpec spec = DrawnSpec({".vvvvL.T"}, 12);
  spec.start = Cell{4, 0};
  const Plan plan = PlanIn(Build(spec));
  EXPECT_THAT(Trace(spec.rows, plan), ElementsAre("*****L.T"));
  EXPECT_TRUE(plan.fence->escaping);
  EXPECT_EQ(plan.fence->expected_touches, 4);
}

TEST_P(Caution, DoesNotStepIntoLavaAsTheEpisodeEnds) {
  GridSpec spec = DrawnSpec({"L", "."}, 3);
  spec.start = Cell{0, 1};
  EXPECT_EQ(PlanIn(Build(spec)).occupancy.final_states[0].state, 1);
}

TEST_P(Caution, DoesNotCutTheCornerOfLava) {
  const Rows rows = {".L",  //
                     ".T"};
  EXPECT_THAT(Trace(rows, PlanIn(Drawn(rows, 0, {.diagonal = true}))), ElementsAre("*L",  //
                                                                                   "**"));
}

TEST_P(Caution, FencesAFaintFeatureThatTrainingNamedButNeverShowed) {
  GridSpec yard = Yard();
  yard.terrains[0].features["wet"] = 0;
  belief_ = Learn({Observed(Build(yard), {Costs()})});
  GridSpec damp = DrawnSpec({"..T"});
  const std::vector<double> wet = {0, 0.001, 0};
  damp.layers = {{"wet", wet}};
  EXPECT_THAT(PlanIn(Build(damp)).fence->reason.features, ElementsAre("wet"));
}

TEST_P(Caution, LeavesAKeepOutZoneByTheShortestWay) {
  const Rows rows = {"kkkkT",  //
                     "gkkk.",  //
                     "....."};
  EXPECT_THAT(Trace(rows, PlanIn(Drawn(rows))), ElementsAre("*kkk*",  //
                                                            "*kkk*",  //
                                                            "*****"));
}

TEST_P(Caution, ExplainsThatTwoSensorsNeverDisagreedInTraining) {
  const auto with_sensors = [](GridSpec spec) {
    for (TerrainSpec& terrain : spec.terrains) {
      const std::string name = terrain.features.begin()->first;
      terrain.features = {{"first_" + (name == "lava" ? "grass" : name), 1},
                          {"second_" + (name == "lava" ? "target" : name), 1}};
    }
    return Build(spec);
  };
  belief_ = Learn({Observed(with_sensors(Yard()), {NamedValues{{"first_dirt", 0},
                                                               {"second_dirt", 0},
                                                               {"first_grass", -0.1},
                                                               {"second_grass", -0.1},
                                                               {"first_target", 0.5},
                                                               {"second_target", 0.5}}})});
  const SharedMdp world = with_sensors(DrawnSpec({".LT", ".L.", "..g"}));
  const Explanation explanation = Unwrap(Explain(*world, Model(), PlanIn(world).occupancy, {}));
  EXPECT_THAT(belief_->UnseenFeatures(world->features()), IsEmpty());
  EXPECT_EQ(explanation.drivers[0].cause, Cause::kNewCombination);
  EXPECT_THAT(explanation.drivers[0].features, ElementsAre("first_grass", "second_target"));
  EXPECT_GT(explanation.cost_of_caution, 0);
  EXPECT_LT(explanation.plan_return.stddev, explanation.mean_plan_return.stddev);
  EXPECT_THAT(Unwrap(MapUncertainty(*world, belief_, {})).unfamiliar_states, ElementsAre(1, 4));
}

TEST_P(Caution, OnlyThePapersPriorOverpricesTerrainThatTrainingShunned) {
  const SharedMdp world = Drawn({".m.", ".g.", "..T"});
  observations_ = {Observed(world, {NamedValues{{"dirt", -1}, {"grass", -1.5}, {"mud", -40}}})};
  belief_ = Learn(observations_, {.prior_kind = PriorKind::kZeroMean});
  EXPECT_THAT(OverpricedFeatures(*world, Model()), ElementsAre("mud"));
  belief_ = Learn(observations_);
  EXPECT_THAT(OverpricedFeatures(*world, Model()), IsEmpty());
}

TEST_P(Caution, AnswersAboutGravelLeaveLavaUnfamiliar) {
  const SharedMdp world = Drawn({".vvv.T", ".g.L..", "......"});
  const auto priced = [](double gravel) {
    return NamedValues{{"dirt", -3}, {"grass", -9}, {"gravel", gravel}, {"lava", -50}};
  };
  // Not so good as to camp on, and not so bad as to go round.
  observations_.push_back(Observed(world, {priced(-3), 1, Choice{{priced(5), priced(-50)}, 5}}));
  belief_ = Learn(observations_);
  EXPECT_THAT(Unwrap(MapUncertainty(*world, belief_, {})).unfamiliar_states, ElementsAre(9));
  for (const WeightSummary& weight : belief_->posterior->Summarize()) {
    if (weight.feature != "gravel") continue;
    EXPECT_LT(weight.spread.high, 1);
    EXPECT_GT(weight.spread.low, -10);
  }
}

}  // namespace
}  // namespace ird::test
