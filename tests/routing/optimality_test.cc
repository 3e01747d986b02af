// Routes on seeded random maps, against the textbook's Dijkstra.
#include <gmock/gmock.h>

#include "core/routing/navigator.h"
#include "tests/routing/maps.h"

namespace ird::test {
namespace {

constexpr double kRadii[] = {0, 0, 0.7, 1.2, 1.6};

void ExpectBest(const Reference& reference, const Trip& trip, const Route& route) {
  const std::optional<Score> best = reference.Best(trip.start.state, trip.goal.state);
  if (!best) {
    ASSERT_TRUE(route.failure);
    EXPECT_EQ(route.failure->kind, RouteFailure::Kind::kNoWay);
    return;
  }
  const std::optional<Score> score = reference.Judge(route.states);
  ASSERT_TRUE(score);
  ASSERT_EQ(route.states.front(), trip.start.state);
  EXPECT_NEAR(route.remaining_costs.front(), score->cost, 1e-12 * score->cost);
  if (best->touches > 0 && !trip.allow_unfamiliar) {
    ASSERT_TRUE(route.failure);
    EXPECT_EQ(score->touches, 0);
    EXPECT_THAT(route.unfamiliar.features, testing::Not(testing::IsEmpty()));
    return;
  }
  EXPECT_FALSE(route.failure);
  EXPECT_EQ(route.states.back(), trip.goal.state);
  EXPECT_EQ(score->touches, best->touches);
  EXPECT_NEAR(score->cost, best->cost, 2e-9 * best->cost);
}

std::optional<Trip> RandomTrip(std::mt19937& random, const Reference& reference, int cells) {
  for (int attempt = 0; attempt < 100; ++attempt) {
    Trip trip{static_cast<int>(random() % cells), static_cast<int>(random() % cells),
              random() % 2 == 0};
    if (reference.barred(trip.start.state) || reference.barred(trip.goal.state)) continue;
    if (trip.allow_unfamiliar || !reference.fenced(trip.start.state)) return trip;
  }
  return std::nullopt;
}

void ExpectBestTrips(std::mt19937& random, const std::shared_ptr<const Router>& router,
                     const Reference& reference, int count) {
  for (int i = 0; i < count; ++i) {
    const std::optional<Trip> trip =
        RandomTrip(random, reference, router->map().grid().cell_count());
    if (trip)
      ExpectBest(reference, *trip, router->Find(SensedMap(router->map()), *trip, {}).value());
  }
}

TEST(RouteOptimality, TouchesFewestFencedCellsThenCostsLeast) {
  for (int seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const Rows rows = RandomRows(random, 1 + random() % 30, 1 + random() % 24, "gg#kLL");
    const bool diagonal = seed % 3 != 0;
    const auto router = Exact(Cautious(Draw(rows, diagonal)), kRadii[seed % 5]);
    const Reference reference(rows, diagonal, kRadii[seed % 5], RatesOf(router->map().rates()));
    ExpectBestTrips(random, router, reference, 6);
  }
}

TEST(RouteOptimality, HoldsForRatesOfAnySpread) {
  for (int seed = 0; seed < 24; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const Rows rows = RandomRows(random, 25, 20, "#");
    std::uniform_real_distribution<double> exponent(-seed, seed);
    std::vector<double> table(25 * 20);
    for (double& reward : table) reward = random() % 20 == 0 ? 0 : -std::pow(10, exponent(random));
    const auto router = Exact(Literal(Draw(rows), table), 0);
    ExpectBestTrips(random, router, Reference(rows, true, 0, RatesOf(router->map().rates())), 4);
  }
}

TEST(RouteOptimality, LandmarksChangeNoCost) {
  std::mt19937 random(1);
  const Rows rows = RandomRows(random, 170, 130, "ggg#L");
  const auto plain = Exact(Cautious(Draw(rows)), 0);
  const auto marked = Exact(Cautious(Draw(rows)), 0);
  const Reference reference(rows, true, 0, RatesOf(plain->map().rates()));
  int with_landmarks = -1;
  for (int i = 0; i < 300; ++i) {
    const Trip trip = RandomTrip(random, reference, 170 * 130).value();
    const Route expected = plain->Find(SensedMap(plain->map()), trip, {}).value();
    const Route route = marked->Find(SensedMap(marked->map()), trip, {}).value();
    ASSERT_EQ(route.failure.has_value(), expected.failure.has_value());
    if (!route.failure) {
      EXPECT_NEAR(route.remaining_costs[0], expected.remaining_costs[0], 1e-6);
    }
    if (with_landmarks >= 0) ++with_landmarks;
    if (with_landmarks == 1 || with_landmarks == 2) ExpectBest(reference, trip, route);
    if (marked->ClaimLandmarks()) {
      ASSERT_TRUE(marked->PlaceLandmarks({}).ok());
      with_landmarks = 0;
    }
  }
  EXPECT_GT(with_landmarks, 200);
}

// Senses a patch of walls, lava, grass or dirt, or that a patch is as on the map after all.
CellChanges SensePatch(std::mt19937& random, const Rows& mapped, Rows& rows) {
  const int width = std::ssize(rows[0]);
  const char symbol = "#Lg.?"[random() % 5];
  const int left = random() % (width - 3);
  const int top = random() % (rows.size() - 3);
  CellChanges changes;
  for (int i = 0; i < 12; ++i) {
    const int x = left + i % 4;
    const int y = top + i / 4;
    if (mapped[y][x] == '#' || mapped[y][x] == 'k') continue;
    rows[y][x] = symbol == '?' ? mapped[y][x] : symbol;
    CellChange& change = changes[y * width + x];
    change.blocked = symbol == '#';
    if (symbol == '#' || symbol == '?') continue;
    change = Sensed({{"dirt", symbol == '.'}, {"grass", symbol == 'g'}, {"lava", symbol == 'L'}});
  }
  return changes;
}

TEST(RouteOptimality, AChangedMapGivesWhatThatMapWouldAfresh) {
  for (int seed = 0; seed < 20; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    Rows mapped = RandomRows(random, 75, 9, "ggg#kL");
    mapped[0][0] = 'L';
    Rows rows = mapped;
    const double radius = kRadii[seed % 4];
    const auto router = Exact(Cautious(Draw(mapped)), radius);
    const Reference before(mapped, true, radius, RatesOf(router->map().rates()));
    Trip trip = RandomTrip(random, before, 75 * 9).value();
    GoalField field(router->map().grid());
    const bool has_field = !before.fenced(trip.goal.state);
    if (has_field) {
      ASSERT_TRUE(field.Flood(router->map(), trip.goal.state, {}).ok());
    }
    SensedMap sensed(router->map());
    for (int round = 0; round < 12; ++round) {
      ASSERT_TRUE(sensed.Apply(SensePatch(random, mapped, rows), {}).ok());
      const auto afresh = Exact(Cautious(Draw(rows)), radius);
      const CostMap& fresh = afresh->map();
      for (int state = 0; state < 75 * 9; ++state) {
        ASSERT_EQ(sensed.square(state), fresh.square(state)) << state;
      }
      const Reference reference(rows, true, radius, RatesOf(fresh.rates()));
      trip.start = static_cast<int>(random() % (75 * 9));
      trip.allow_unfamiliar = reference.fenced(trip.start.state) || round % 2 == 0;
      if (reference.barred(trip.start.state) || reference.barred(trip.goal.state)) continue;
      ExpectBest(reference, trip,
                 router->Find(sensed, trip, {}, {.field = has_field ? &field : nullptr}).value());
    }
  }
}

TEST(RouteOptimality, AFieldGuidesFromEverywhere) {
  for (int seed = 0; seed < 6; ++seed) {
    std::mt19937 random(seed);
    Rows rows = RandomRows(random, 14, 10, "gg#");
    rows[0][0] = '.';
    const NamedValues prices = {{"dirt", -1}, {"grass", seed % 2 == 0 ? -3 : 0}};
    const auto router = Exact(Literal(Draw(rows), prices));
    const Reference reference(rows, true, 0, RatesOf(router->map().rates()));
    auto field = std::make_shared<GoalField>(router->map().grid());
    ASSERT_TRUE(field->Flood(router->map(), 0, {}).ok());
    Navigator navigator(router);
    navigator.SetTrip({.goal = 0}, field);
    for (int state = 0; state < 14 * 10; ++state) {
      const auto best = reference.barred(state) ? std::nullopt : reference.Best(state, 0);
      navigator.MoveTo(state);
      const std::optional<Navigator::Guidance> guidance = navigator.Guide(1000);
      ASSERT_EQ(guidance.has_value(), best.has_value());
      if (!best) continue;
      EXPECT_EQ(guidance->ahead.states.back(), 0);
      EXPECT_NEAR(guidance->ahead.remaining_costs[0], best->cost, 1e-9);
      EXPECT_NEAR(reference.Judge(guidance->ahead.states).value().cost, best->cost, 1e-9);
    }
  }
}

}  // namespace
}  // namespace ird::test
