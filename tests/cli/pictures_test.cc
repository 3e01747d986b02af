#include "client/pictures/pictures.h"

#include <cairo.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <random>

#include "base/text.h"
#include "client/pictures/axis.h"
#include "client/pictures/legend.h"
#include "client/pictures/terminal_map.h"
#include "tests/support/process.h"

namespace ird::pictures {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

v1::Grid GridOf(const std::vector<std::string>& rows, const std::string& hazard = "lava") {
  v1::Grid grid;
  grid.mutable_rows()->Add(rows.begin(), rows.end());
  for (const auto& [symbol, feature] : {std::pair{".", std::string("dirt")}, {"~", hazard}}) {
    v1::Terrain& terrain = *grid.add_terrains();
    terrain.set_symbol(symbol);
    (*terrain.mutable_features())[feature] = 1;
  }
  return grid;
}

Path PathOf(const std::string& label, const v1::Grid& grid, const std::vector<int>& states) {
  return PathOfStates(label, grid, {states.begin(), states.end()});
}

// How many pixels of a PNG file have each colour.
std::map<Colour, double> Census(const std::string& file) {
  cairo_surface_t* image = cairo_image_surface_create_from_png(file.c_str());
  const auto* pixels = reinterpret_cast<const Colour*>(cairo_image_surface_get_data(image));
  const int count = cairo_image_surface_get_width(image) * cairo_image_surface_get_height(image);
  std::map<Colour, double> census;
  for (int i = 0, run = 0; i < count; i += run) {
    run = 1;
    while (i + run < count && pixels[i + run] == pixels[i]) ++run;
    census[pixels[i] & 0xffffff] += run;
  }
  cairo_surface_destroy(image);
  return census;
}

TEST(TerminalMaps, ShowsPathsAndTheGroundUnderThem) {
  const v1::Grid grid = GridOf({".~.", "..."});
  EXPECT_EQ(TerminalMaps({{"over", &grid, {PathOf("rash", grid, {0, 1, 2, 2})}},
                          {"round", &grid, {PathOf("wary", grid, {0, 3, 4, 5, 2})}}},
                         {}),
            "over      round\n"
            "→.→~●.    ⇓. ~○.\n"
            " . . .    ⇒.⇒.⇑.\n"
            "\n"
            " . dirt   ~ lava  → rash  ⇒ wary\n");
}

TEST(TerminalMaps, ShrinksToFitAndKeepsAThinHazard) {
  std::string row(1000, '.');
  row[503] = '~';
  const v1::Grid grid = GridOf(std::vector(50, row));
  EXPECT_THAT(TerminalMaps({{"wide", &grid}}, {.columns = 20}),
              HasSubstr("(100 x 100 cells to a symbol)\n . . . . . ~ . . . .\n"));
}

TEST(TerminalMaps, AShrunkPathIsShownOnlyOnGroundThatItTouches) {
  const v1::Grid grid = GridOf({".......~", "~.~.~.~."});
  EXPECT_THAT(
      TerminalMaps({{"", &grid, {PathOf("", grid, {0, 1, 2, 3, 4, 5, 6, 7})}}}, {.columns = 8}),
      HasSubstr("\n→.→.→.●~\n"));
}

TEST(TerminalMaps, NamesCannotCommandTheTerminal) {
  const v1::Grid grid = GridOf({".~"}, "\x1b[2J");
  EXPECT_THAT(TerminalMaps({{"\x1b[2J", &grid, {{"\x1b[2J"}}}}, {}), Not(HasSubstr("\x1b")));
  EXPECT_EQ(Printable("é\t\u009b\xff\u202e\u202c."), "é\\x09\\u009b\\xff\\u202e\\u202c.");
  EXPECT_EQ(Quoted("ééé", 2), "\"éé...\"");
  EXPECT_EQ(TextWidth("é地面"), 5);
}

TEST(Maps, AreasFollowTheGridAtAnySizeInBothFormats) {
  const test::TemporaryFolder folder;
  for (const int side : {12, 200, 1000}) {
    const v1::Grid grid =
        GridOf(std::vector(side, std::string(side / 4, '~') + std::string(3 * side / 4, '.')));
    const std::vector<Panel> panels = {{"map", &grid, {PathOf("path", grid, {0, 1, 2})}}};
    ASSERT_TRUE(SaveMaps(folder / "map.png", panels).ok());
    ASSERT_TRUE(SaveMaps(folder / "map.svg", panels).ok());
    ASSERT_EQ(
        test::RunProgram({"/usr/bin/rsvg-convert", folder / "map.svg", "-o", folder / "svg.png"})
            .exit_code,
        0);
    const auto colours = Legend(panels).TerrainColours(grid);
    for (const char* file : {"map.png", "svg.png"}) {
      auto census = Census(folder / file);
      EXPECT_NEAR(census[colours['.']] / census[colours['~']], 3, 0.15) << side << file;
      EXPECT_GT(census[SeriesColour(0)], 0) << side << file;
    }
  }
}

TEST(Maps, NamesStayTextInSvg) {
  const test::TemporaryFolder folder;
  const v1::Grid grid = GridOf({".~"}, "<script>\xff");
  ASSERT_TRUE(SaveMaps(folder / "map.SVG", {{"<script>", &grid}}).ok());
  EXPECT_THAT(test::ReadFile(folder / "map.SVG"),
              testing::AllOf(HasSubstr("</svg>"), Not(HasSubstr("<script"))));
  EXPECT_THAT(SaveMaps(folder / "none/map.png", {{"", &grid}}).ToString(),
              HasSubstr("No such file"));
}

TEST(Charts, BarsAreAsLargeAsTheirValues) {
  const test::TemporaryFolder folder;
  const Chart chart{.categories = {"one", "missing"},
                    .series = {{"a", {{0.8}, {NAN}}}, {"b", {{0.4}, {NAN}}}}};
  ASSERT_TRUE(SaveCharts(folder / "bars.png", {chart}).ok());
  auto census = Census(folder / "bars.png");
  EXPECT_NEAR(census[SeriesColour(0)] / census[SeriesColour(1)], 2, 0.1);
}

TEST(Axis, AFewTicksCoverAnyRange) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> unit;
  for (int trial = 0; trial < 1000; ++trial) {
    const double scale = std::pow(10, 80 * unit(random) - 40);
    const double low = trial % 2 == 0 ? 0 : -scale * unit(random);
    const double high = trial % 3 == 0 ? 0 : scale * unit(random);
    const Axis axis(low, high);
    EXPECT_THAT(axis.ticks().size(), testing::AllOf(testing::Ge(3), testing::Le(9)));
    EXPECT_GE(axis.Share(low), -1e-6);
    EXPECT_LE(axis.Share(high), 1 + 1e-6);
  }
}

}  // namespace
}  // namespace ird::pictures
