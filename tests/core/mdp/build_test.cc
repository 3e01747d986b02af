#include <cmath>
#include <map>

#include "gmock/gmock.h"
#include "tests/core/worlds.h"

namespace ird::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

template <typename Spec>
std::string Refusal(const Spec& spec) {
  const absl::Status status = BuildWorld(spec).status();
  EXPECT_EQ(status.code(), absl::StatusCode::kInvalidArgument);
  return std::string(status.message());
}

std::map<int, double> Outcomes(const Mdp& mdp, int state, int action) {
  std::map<int, double> outcomes;
  mdp.ForEachOutcome(state, action, [&](int next, double chance) { outcomes[next] += chance; });
  return outcomes;
}

class Tabular : public testing::Test {
 protected:
  TabularSpec Spec() const {
    return {3, 2, 1, states_, actions_, next_states_, probabilities_, initial_, {{"f", feature_}}};
  }

  std::vector<int32_t> states_ = {1, 0, 0, 0}, actions_ = {0, 0, 0, 0}, next_states_ = {1, 1, 0, 1};
  std::vector<double> probabilities_ = {1, 0.25, 0.5, 0.25}, initial_ = {1, 0}, feature_ = {1, 2};
};

TEST_F(Tabular, AddsUpRepeatedEntriesInAnyOrder) {
  const Mdp mdp = Unwrap(BuildWorld(Spec())).episodes().value();
  EXPECT_THAT(Outcomes(mdp, 0, 0), ElementsAre(Pair(0, 0.5), Pair(1, 0.5)));
  EXPECT_EQ(mdp.transition_count(), 3);
}

TEST_F(Tabular, NamesTheStateTheActionAndTheSumOfABadRow) {
  probabilities_[2] = 0.575;
  EXPECT_EQ(Refusal(Spec()),
            "tabular.probabilities: those of state 0, action 0 sum to 1.075, not 1");
}

TEST_F(Tabular, AcceptsSumsThatAreOneToRounding) {
  initial_[0] = 0.9999999999999961;
  EXPECT_EQ(Unwrap(BuildWorld(Spec())).episodes().value().initial()[0].probability, 1);
}

TEST_F(Tabular, NamesTheFieldAtFault) {
  feature_[1] = NAN;
  EXPECT_THAT(Refusal(Spec()), HasSubstr("tabular.features[0].values[1]: nan"));
  initial_.pop_back();
  EXPECT_THAT(Refusal(Spec()), HasSubstr("tabular.initial_distribution: there are 1 entries"));
  next_states_[3] = 2;
  EXPECT_EQ(Refusal(Spec()), "tabular.next_states[3]: 2 is not between 0 and 1");
}

TEST_F(Tabular, FindsAMissingRowWithoutAllocatingThemAll) {
  initial_.resize(1 << 16);
  TabularSpec spec = Spec();
  spec.state_count = spec.action_count = 1 << 16;
  spec.features.clear();
  EXPECT_THAT(Refusal(spec), HasSubstr("state 0, action 1 sum to 0"));
}

TEST(GridWorld, MovesStopAtWallsCornersAndGoals) {
  const SharedMdp world = Drawn({".#.",  //
                                 "...",  //
                                 "..T"},
                                5, {.diagonal = true, .slip = 0.5});
  // Down from the corner slips left off the map, or right into the wall.
  EXPECT_THAT(Outcomes(*world, 0, 1), ElementsAre(Pair(0, 0.5), Pair(3, 0.5)));
  // Down-right from the centre slips down-left, or up-right past the wall's corner.
  EXPECT_THAT(Outcomes(*world, 4, 7), ElementsAre(Pair(4, 0.25), Pair(6, 0.25), Pair(8, 0.5)));
  EXPECT_THAT(Outcomes(*world, 8, 0), ElementsAre(Pair(8, 1)));
}

TEST(GridWorld, KeepOutCellsAreLeftButNeverEntered) {
  const SharedMdp world = Drawn({"kk."}, 5);
  EXPECT_THAT(Outcomes(*world, 0, 3), ElementsAre(Pair(1, 1)));
  EXPECT_THAT(Outcomes(*world, 1, 3), ElementsAre(Pair(2, 1)));
  EXPECT_THAT(Outcomes(*world, 2, 2), ElementsAre(Pair(2, 1)));
}

TEST(GridWorld, DefaultHorizonIsEightTimesTheFarthestReachableCell) {
  EXPECT_EQ(Drawn({"..#.", "T.#."})->horizon(), 16);
  EXPECT_TRUE(Unwrap(BuildWorld(DrawnSpec({"..", ".."}))).is_site());
  EXPECT_FALSE(Unwrap(BuildWorld(DrawnSpec({"..", ".."}))).episodes().ok());
}

TEST(GridWorld, LayersAddToTheTerrainsFeatures) {
  GridSpec spec = DrawnSpec({"..g"}, 2);
  const std::vector<double> values = {0.5, 0.5, 2};
  spec.layers = {{"dirt", values}, {"slope", values}};
  const SharedMdp world = Build(spec);
  EXPECT_EQ(world->features().kind_count(), 2);
  EXPECT_THAT(world->features().Name(StepFeatures(*world, 0, 0)),
              ElementsAre(Pair("dirt", 1.5), Pair("grass", 0), Pair("slope", 0.5)));
}

TEST(GridWorld, NamesTheFieldAtFault) {
  EXPECT_EQ(Refusal(DrawnSpec({"..", "."})),
            "grid.rows[1]: it has 1 cells, but the first row has 2");
  EXPECT_EQ(Refusal(DrawnSpec({"#."})), "grid.start: (0, 0) is in a wall");
  GridSpec spec = DrawnSpec({".."});
  spec.rows = {".x"};
  EXPECT_EQ(Refusal(spec), "grid.rows[0]: \"x\" at x = 1 is the symbol of no terrain");
  spec.options.slip = NAN;
  EXPECT_EQ(Refusal(spec), "grid.slip: nan is not between 0 and 1");
}

}  // namespace
}  // namespace ird::test
