#include "core/mdp/zones.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

namespace ird {
namespace {

// By the separating axis theorem, for the cell whose centre is `centre`.
bool Overlaps(const std::vector<Point>& triangle, const Point& centre) {
  std::vector<Point> axes = {{1, 0}, {0, 1}};
  for (int i = 0; i < 3; ++i)
    axes.push_back((triangle[i] - triangle[(i + 1) % 3]).unitOrthogonal());
  return std::ranges::all_of(axes, [&](const Point& axis) {
    const auto along = [&](const Point& corner) { return axis.dot(corner - centre); };
    const auto [least, most] =
        std::minmax({along(triangle[0]), along(triangle[1]), along(triangle[2])});
    return least < axis.lpNorm<1>() / 2 && most > -axis.lpNorm<1>() / 2;
  });
}

TEST(Zones, HoldEveryCellThatTheyOverlapAndNoOther) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> anywhere(-4, 16);
  const Grid grid(12, std::vector<uint8_t>(120), {.frame = MapFrame{0.25, 3, -2, 0.7}});
  for (int trial = 0; trial < 200; ++trial) {
    Zone zone;
    std::vector<Point> triangle(3);
    for (Point& corner : triangle) {
      corner.x() = anywhere(random);
      corner.y() = anywhere(random);
      zone.polygon.emplace_back(ToMetres(grid) * corner);
    }
    std::vector<int32_t> expected;
    for (int state = 0; state < grid.cell_count(); ++state) {
      if (Overlaps(triangle, PointOf(grid, state))) expected.push_back(state);
    }
    ASSERT_EQ(StatesIn(grid, zone), expected) << trial;
  }
}

TEST(Zones, StopAtTheEdgesOfCells) {
  const Grid grid(4, std::vector<uint8_t>(12), {.frame = MapFrame{0.1}});
  EXPECT_THAT(StatesIn(grid, {{{0.1, 0.1}, {0.3, 0.1}, {0.3, 0.2}, {0.1, 0.2}}}),
              testing::ElementsAre(5, 6));
}

}  // namespace
}  // namespace ird
