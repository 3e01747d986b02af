// The rules for routes, each on a map where the answer can be seen.
#include <gmock/gmock.h>

#include "absl/strings/str_join.h"
#include "core/mdp/build.h"
#include "core/mdp/geometry.h"
#include "tests/routing/maps.h"

namespace ird::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

const NamedValues kPrices = {{"dirt", -1}, {"grass", -3}};

Route Find(CellRates rates, Cell start, Cell goal, double radius = 0,
           bool allow_unfamiliar = false) {
  const auto router = Exact(std::move(rates), radius);
  const Grid& grid = router->map().grid();
  const Trip trip = {grid.StateOf(start), grid.StateOf(goal), allow_unfamiliar};
  return router->Find(SensedMap(router->map()), trip, {}).value();
}

// The symbols that a route passes over.
std::string Walked(const Rows& rows, const Route& route) {
  const std::string cells = absl::StrJoin(rows, "");
  std::string walked;
  for (const int state : route.states) walked += cells[state];
  return walked;
}

TEST(RouteRates, AreTheCvarOfTheLossInTheDesignersUnits) {
  const auto mdp = Draw({".g"});
  EXPECT_THAT(RatesOf(Cautious(mdp, {.alpha = 0})),
              ElementsAre(testing::DoubleEq(1), testing::DoubleEq(3)));
  EXPECT_THAT(RatesOf(Cautious(mdp, {.alpha = 0.6})),  // The worst two of five.
              ElementsAre(testing::DoubleNear(1.075, 1e-12), testing::DoubleNear(3.15, 1e-12)));
}

TEST(RouteRates, AreMeasuredFromTheGoalTerrainAndStayAboveZero) {
  const GridSpec spec{.rows = {".gT"},
                      .terrains = {{".", {{"dirt", 1}}},
                                   {"g", {{"grass", 1}}},
                                   {.symbol = "T", .features = {{"target", 1}}, .goal = true}},
                      .start = Cell{0, 0}};
  const auto mdp = BuildWorld(spec)->site();
  const auto rates = RatesOf(Literal(mdp, NamedValues{{"dirt", 1}, {"grass", 9}, {"target", 5}}));
  EXPECT_EQ(rates[0], 4);
  EXPECT_THAT(rates[1], testing::AllOf(testing::Gt(0), testing::Lt(1e-5)));
}

TEST(RouteRules, AVeryCostlyCellIsNoWallAndAWallIsNoCostlyCell) {
  const NamedValues prices = {{"dirt", -1}, {"grass", -1e50}};
  const Route crossing = Find(Literal(Draw({"..g..", "..g.."}), prices), {0, 0}, {4, 0});
  EXPECT_FALSE(crossing.failure);
  EXPECT_DOUBLE_EQ(crossing.remaining_costs[0], 1e50);

  const Route blocked = Find(Literal(Draw({"g.#..", "..#.."}), prices), {0, 0}, {4, 0});
  ASSERT_TRUE(blocked.failure);
  EXPECT_THAT(blocked.failure->message, HasSubstr("no nearer than cell (1, 0)"));
}

TEST(RouteRules, NoDetourIsTooLongToKeepOffUnfamiliarGround) {
  Rows rows(2000, "..L..");
  rows.push_back(".....");
  const Route route = Find(Cautious(Draw(rows, false)), {0, 0}, {4, 0});
  EXPECT_EQ(Walked(rows, route), std::string(4005, '.'));
  EXPECT_EQ(Find(Cautious(Draw(rows, false), {.fence = false}), {0, 0}, {4, 0}).states.size(), 5);
}

TEST(RouteRules, StopsAtTheFenceAndNamesWhatIsBehindIt) {
  const Rows rows = {"...LL.",  //
                     "...L..",  //
                     "...LL."};
  const Route refused = Find(Cautious(Draw(rows, false)), {0, 0}, {5, 0});
  ASSERT_TRUE(refused.failure);
  EXPECT_THAT(refused.failure->message, HasSubstr("lava, first in cell (3, 1)"));
  EXPECT_EQ(refused.states.back(), 8);

  const Route allowed = Find(Cautious(Draw(rows, false)), {0, 0}, {5, 0}, 0, true);
  EXPECT_EQ(Walked(rows, allowed), "....L...");
  EXPECT_THAT(allowed.unfamiliar.features, ElementsAre("lava"));
}

TEST(RouteRules, BeingOnUnfamiliarGroundIsLeaveToGetOffItAndNoMore) {
  const Rows rows = {".LLLLL."};
  const Route back = Find(Cautious(Draw(rows)), {2, 0}, {6, 0});
  EXPECT_THAT(back.states, ElementsAre(2, 1, 0));
  EXPECT_EQ(back.escape_moves, 2);
  ASSERT_TRUE(back.failure);
  EXPECT_EQ(back.failure->kind, RouteFailure::Kind::kUnfamiliar);
  EXPECT_FALSE(Find(Cautious(Draw(rows)), {4, 0}, {6, 0}).failure);
  EXPECT_TRUE(Find(Cautious(Draw({"LL.L."})), {0, 0}, {4, 0}).failure);
}

TEST(RouteRules, TheWayOffUnfamiliarGroundMeetsNoOtherHazard) {
  const std::vector<double> cable = {0, 0, 1, 1, 1, 1, 1, 0, 0, 0};
  for (const double radius : {0.0, 1.2}) {
    const Route route =
        Find(Cautious(Draw({".......L.."}, true, {{"cable", cable}})), {6, 0}, {9, 0}, radius);
    EXPECT_EQ(route.states.back(), radius > 0 ? 0 : 1);
    EXPECT_THAT(route.unfamiliar.features, ElementsAre("cable", "lava"));
  }
  const std::vector<double> shut_in = {1, 1, 0, 0};
  EXPECT_THAT(Find(Cautious(Draw({"..L."}, true, {{"cable", shut_in}})), {0, 0}, {3, 0}).states,
              ElementsAre(0));
}

TEST(RouteRules, OverlappingUnfamiliarGroundIsNoLicenceToCrossIt) {
  const Rows rows(5, "....L....");
  EXPECT_TRUE(Find(Cautious(Draw(rows)), {3, 2}, {8, 2}, 1.2).failure);
  EXPECT_FALSE(Find(Cautious(Draw(rows)), {3, 2}, {0, 2}, 1.2).failure);
}

TEST(RouteRules, LeadsOutOfAKeepOutZoneByTheShortestWayAndNeverBackIn) {
  const Rows rows = {"gggggggg",  //
                     "gkkkkkkg",  //
                     "gkkkkkkg",  // From the second k of this row to the end of it.
                     "gkkkkkkg",  //
                     "gkkkkkkg",  //
                     "gkkkkkkg"};
  const Route route = Find(Literal(Draw(rows, false), kPrices), {2, 2}, {7, 2});
  EXPECT_EQ(Walked(rows, route), "kkgggggggg");
  EXPECT_EQ(route.escape_moves, 2);
  EXPECT_EQ(route.remaining_costs[0], 2 + 7 * 3);
}

TEST(RouteRules, BeingJustInsideAKeepOutZoneIsNoLicenceToCrossIt) {
  const Route route = Find(Literal(Draw({".kkkk."}), kPrices), {1, 0}, {5, 0});
  ASSERT_TRUE(route.failure);
  EXPECT_EQ(route.failure->kind, RouteFailure::Kind::kNoWay);
}

TEST(RouteRules, ARobotFitsAGapAsWideAsItself) {
  const Rows rows = {"...#...",  //
                     ".......",  //
                     ".......",  //
                     ".......",  //
                     "...#..."};
  EXPECT_EQ(Find(Literal(Draw(rows), kPrices), {0, 2}, {6, 2}, 1.5).states.size(), 7);
  EXPECT_THAT(Find(Literal(Draw(rows), kPrices), {0, 2}, {6, 2}, 1.51).failure->message,
              HasSubstr("for a robot of this radius"));
  EXPECT_THAT(Find(Literal(Draw(rows), kPrices), {0, 2}, {6, 2}, 1e50).failure->message,
              HasSubstr("nearer to a wall than the robot's radius"));
}

TEST(RouteRules, ARobotTooNearAWallIsLedAwayFromIt) {
  const Rows rows = {"#######", ".......", ".......", ".......", "......."};
  const Route route = Find(Literal(Draw(rows), kPrices), {0, 1}, {6, 3}, 2);
  EXPECT_EQ(route.escape_moves, 2);
  EXPECT_THAT(route.states, ElementsAre(7, 14, 21, 22, 23, 24, 25, 26, 27));
}

TEST(RouteRules, ACancelledSearchStops) {
  const auto router = Exact(Literal(Draw(Rows(20, std::string(20, '.'))), kPrices), 0);
  const Context cancelled{.interrupt = [] { return absl::CancelledError(); }};
  EXPECT_TRUE(
      absl::IsCancelled(router->Find(SensedMap(router->map()), {0, 399}, cancelled).status()));
  EXPECT_EQ(router->Find(SensedMap(router->map()), {0, 399}, {})->states.size(), 20);
}

TEST(RouteRules, AFaintFeatureThatTheMapLacksIsUnfamiliar) {
  const auto router = Exact(Cautious(Draw({"...."})), 0);
  SensedMap sensed(router->map());
  const CellChanges damp = {{2, Sensed({{"damp", 1e-6}})}};
  EXPECT_TRUE(sensed.Apply(damp, {}).value());
  EXPECT_FALSE(sensed.Apply(damp, {}).value());
  EXPECT_THAT(router->Find(sensed, {0, 3}, {})->unfamiliar.features, ElementsAre("damp"));
  EXPECT_TRUE(sensed.Apply({{2, {}}}, {}).value());
  EXPECT_FALSE(sensed.changed());
}

TEST(Poses, FollowARotatedOrigin) {
  // A quarter turn anticlockwise: columns run along the map's y axis, and rows along its x axis.
  const MapFrame frame{.resolution = 0.5, .x = 10, .y = 20, .yaw = std::numbers::pi / 2};
  const Grid grid(4, std::vector<uint8_t>(12), {.frame = frame});
  EXPECT_TRUE((ToMetres(grid) * Point(3, 0)).isApprox(Point(8.75, 21.75)));
  EXPECT_EQ(PlaceAt(grid, {8.6, 21.9})->state, grid.StateOf({3, 0}));
  EXPECT_EQ(PlaceAt(grid, {9.9, 20.1})->state, grid.StateOf({0, 2}));
  EXPECT_FALSE(PlaceAt(grid, {10.1, 20.1}));
}

}  // namespace
}  // namespace ird::test
