#include "client/pictures/terminal_map.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/text.h"
#include "client/pictures/legend.h"

namespace ird::pictures {
namespace {

constexpr int kMostRows = 60;
constexpr int kGap = 4;
constexpr Colour kBlack = 0x000000;

std::string Paint(absl::string_view text, Colour ink, Colour paper, bool bold) {
  return absl::StrFormat("\x1b[%s38;2;%d;%d;%d;48;2;%d;%d;%dm%s\x1b[0m", bold ? "1;" : "",
                         ink >> 16, ink >> 8 & 0xff, ink & 0xff, paper >> 16, paper >> 8 & 0xff,
                         paper & 0xff, text);
}

// A cell, or a square of cells, as two columns: the path's mark, if any, and the terrain's symbol.
// The symbol stays so that a path over lava shows without colour.
struct Tile {
  unsigned char symbol = ' ';
  const char* mark = nullptr;
  int path = 0;
  const char* area = " ";  // Shown where there is no mark.
};

std::string Show(const Tile& tile, Colour ground, bool colour) {
  std::string text = absl::StrCat(tile.mark != nullptr ? tile.mark : tile.area,
                                  std::string(1, static_cast<char>(tile.symbol)));
  if (!colour) return text;
  if (tile.mark == nullptr) return Paint(text, Blend(ground, kBlack, 0.3), ground, false);
  return Paint(tile.mark, 0xffffff, SeriesColour(tile.path), true) +
         Paint(text.substr(text.size() - 1), Blend(ground, kBlack, 0.6), ground, false);
}

// Each path has arrows of its own, so that they differ without colour.
const char* Arrow(int path, int dx, int dy) {
  constexpr const char* kArrows[2][9] = {{"↖", "↑", "↗", "←", "●", "→", "↙", "↓", "↘"},
                                         {"⇖", "⇑", "⇗", "⇐", "○", "⇒", "⇙", "⇓", "⇘"}};
  return kArrows[path % 2][3 * (std::clamp(dy, -1, 1) + 1) + std::clamp(dx, -1, 1) + 1];
}

int DivideUp(int a, int b) { return (a + b - 1) / b; }

// Picks a terrain for each tile of `shrink` x `shrink` cells by a vote. Every terrain but the map's
// commonest gets extra weight, or thin walls and small hazards would vanish.
std::vector<std::vector<Tile>> Ground(const v1::Grid& grid, const SymbolCounts& total, int shrink) {
  const int commonest = std::ranges::max_element(total) - total.begin();
  std::vector tiles(DivideUp(Height(grid), shrink),
                    std::vector<Tile>(DivideUp(Width(grid), shrink)));
  for (int top = 0; top < Height(grid); top += shrink) {
    for (int left = 0; left < Width(grid); left += shrink) {
      SymbolCounts votes{};
      for (int y = top; y < std::min(top + shrink, Height(grid)); ++y) {
        for (const unsigned char symbol : absl::string_view(grid.rows(y)).substr(left, shrink)) {
          votes[symbol] += symbol == commonest ? 1 : 2 * shrink;
        }
      }
      tiles[top / shrink][left / shrink].symbol = std::ranges::max_element(votes) - votes.begin();
    }
  }
  return tiles;
}

// Draws a path's arrows. A tile with an arrow shows the rarest terrain that a path steps on within
// it, so that the path never seems to cross ground that it only passes by.
void Mark(const Path& path, int index, const v1::Grid& grid, const SymbolCounts& total, int shrink,
          std::vector<std::vector<Tile>>& tiles) {
  for (size_t i = 0; i < path.cells.size(); ++i) {
    const v1::Cell& here = path.cells[i];
    const v1::Cell& next = path.cells[std::min(i + 1, path.cells.size() - 1)];
    Tile& tile = tiles.at(here.y() / shrink).at(here.x() / shrink);
    const unsigned char under = grid.rows(here.y()).at(here.x());
    if (tile.mark == nullptr || total[under] < total[tile.symbol]) tile.symbol = under;
    tile.mark =
        Arrow(index, next.x() / shrink - here.x() / shrink, next.y() / shrink - here.y() / shrink);
    tile.path = index;
  }
}

const char* MarkOf(const Area& area) { return area.is_encounter ? "░" : "▓"; }

// Shades the area's bounding box.
void Mark(const Area& area, const v1::Grid& grid, int shrink,
          std::vector<std::vector<Tile>>& tiles) {
  std::array<double, 2> low = {HUGE_VAL, HUGE_VAL}, high = {-HUGE_VAL, -HUGE_VAL};
  for (const v1::Pose& corner : area.polygon) {
    const std::array<double, 2> place = PlaceOnGrid(grid, corner);
    for (const int axis : {0, 1}) {
      low[axis] = std::min(low[axis], place[axis] / shrink + 1e-6);
      high[axis] = std::max(high[axis], place[axis] / shrink - 1e-6);
    }
  }
  for (int y = 0; y < std::ssize(tiles); ++y) {
    for (int x = 0; x < std::ssize(tiles[y]); ++x) {
      if (x + 1 > low[0] && x < high[0] && y + 1 > low[1] && y < high[1])
        tiles[y][x].area = MarkOf(area);
    }
  }
}

// Lines that all take `width` columns.
struct Block {
  std::vector<std::string> lines;
  int width = 0;
};

Block Draw(const Panel& panel, const Legend& legend, const Terminal& terminal) {
  const v1::Grid& grid = *panel.grid;
  const int shrink = std::max(DivideUp(Width(grid), std::max(terminal.columns / 2, 1)),
                              DivideUp(Height(grid), kMostRows));
  const SymbolCounts total = CountSymbols(grid);
  auto tiles = Ground(grid, total, shrink);
  for (const Area& area : panel.areas) Mark(area, grid, shrink, tiles);
  // The first path is drawn last, on top.
  for (auto path = panel.paths.rbegin(); path != panel.paths.rend(); ++path) {
    Mark(*path, legend.PathIndex(*path), grid, total, shrink, tiles);
  }
  std::string title = Printable(panel.title);
  if (shrink > 1) absl::StrAppend(&title, " (", shrink, " x ", shrink, " cells to a symbol)");
  const int map_width = 2 * tiles.front().size();
  Block block{.width = std::max(map_width, TextWidth(title))};
  block.lines.push_back(title + std::string(block.width - TextWidth(title), ' '));
  const auto colours = legend.TerrainColours(grid);
  for (const std::vector<Tile>& row : tiles) {
    std::string& line = block.lines.emplace_back();
    for (const Tile& tile : row) line += Show(tile, colours[tile.symbol], terminal.colour);
    line.append(block.width - map_width, ' ');
  }
  return block;
}

std::vector<Block> Keys(const std::vector<Panel>& panels, const Legend& legend, bool colour) {
  std::vector<Block> keys;
  const auto add = [&](const std::string& sign, int width, const std::string& label) {
    keys.push_back({{absl::StrCat(sign, " ", label)}, width + 1 + TextWidth(label)});
  };
  for (const TerrainKey& key : legend.terrains()) {
    add(Show({static_cast<unsigned char>(key.symbol)}, key.colour, colour), 2, key.label);
  }
  for (int i = 0; i < std::ssize(legend.paths()); ++i) {
    if (legend.paths()[i].empty()) continue;
    const char* arrow = Arrow(i, 1, 0);
    add(colour ? Paint(arrow, 0xffffff, SeriesColour(i), true) : arrow, 1,
        Printable(legend.paths()[i]));
  }
  for (const bool is_encounter : {true, false}) {
    const auto has_one = [&](const Panel& panel) {
      return std::ranges::count(panel.areas, is_encounter, &Area::is_encounter) > 0;
    };
    if (std::ranges::any_of(panels, has_one))
      add(MarkOf({.is_encounter = is_encounter}), 1, is_encounter ? "encounter" : "zone");
  }
  return keys;
}

// Lays blocks out side by side, wrapping at `columns`. `separator` follows each row of blocks.
std::string Flow(const std::vector<Block>& blocks, int columns, int gap, const char* separator) {
  std::string text;
  for (auto first = blocks.begin(), last = first; first != blocks.end(); first = last) {
    size_t height = 0;
    for (int used = 0; last != blocks.end() && (last == first || used + last->width <= columns);
         used += last++->width + gap) {
      height = std::max(height, last->lines.size());
    }
    for (size_t y = 0; y < height; ++y) {
      std::string line;
      for (auto block = first; block != last; ++block) {
        line += y < block->lines.size() ? block->lines[y] : std::string(block->width, ' ');
        line.append(gap, ' ');
      }
      absl::StrAppend(&text, absl::StripTrailingAsciiWhitespace(line), "\n");
    }
    text += separator;
  }
  return text;
}

}  // namespace

std::string TerminalMaps(const std::vector<Panel>& panels, const Terminal& terminal) {
  const Legend legend(panels);
  std::vector<Block> maps;
  maps.reserve(panels.size());
  for (const Panel& panel : panels) maps.push_back(Draw(panel, legend, terminal));
  return Flow(maps, terminal.columns, kGap, "\n") +
         Flow(Keys(panels, legend, terminal.colour), terminal.columns, 2, "");
}

}  // namespace ird::pictures
