#include "core/routing/footprint.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/mdp/limits.h"

namespace ird {
namespace {

constexpr int kNearShift = 3;  // From a cell's own mark to the one for being near it.

// The free moves from the middle of a 3 × 3 window. The index has a bit for each marked cell,
// column after column.
constexpr std::array<uint8_t, 512> kFreeMoves = [] {
  std::array<uint8_t, 512> free_moves{};
  for (int window = 0; window < 512; ++window) {
    const auto marked = [&](int x, int y) {
      return (x != 0 || y != 0) && (window >> (3 * (1 - x) + y + 1) & 1) != 0;
    };
    for (int move = 0; move < 8; ++move) {
      const auto [x, y] = kMoves[move];
      if (!marked(x, y) && !marked(x, 0) && !marked(0, y)) free_moves[window] |= 1 << move;
    }
  }
  return free_moves;
}();

// Entry dy is the largest column offset at which the robot overlaps a cell dy rows away. A final -1
// stands for rows out of reach.
std::vector<int> HalfWidths(double radius, int width, int height) {
  std::vector<int> half_widths;
  int dx = std::min(Overhang(radius), width);
  for (int dy = 0; dy <= std::min(Overhang(radius), height); ++dy) {
    while (dx > 0 && SquaredGap(dx, dy) >= radius * radius) --dx;
    half_widths.push_back(dx);
  }
  half_widths.push_back(-1);
  return half_widths;
}

// Sets the kNear mark for `mark` on every cell where the robot would overlap a cell with `mark`. In
// each column only the nearest marked cell matters, since it covers the widest stretch of a row.
// One sweep handles marked cells above, and another those below.
void Inflate(int width, double radius, Mark mark, std::vector<Square>& squares) {
  const int height = std::ssize(squares) / width;
  const std::vector<int> half_widths = HalfWidths(radius, width, height);
  const int out_of_reach = std::ssize(half_widths) - 1;
  const uint8_t near = mark << kNearShift;
  for (const bool downwards : {true, false}) {
    std::vector<int> rows_away(width, out_of_reach);
    for (int i = 0; i < height; ++i) {
      Square* row = &squares[static_cast<size_t>(downwards ? i : height - 1 - i) * width];
      for (int x = 0, cover = -1; x < width; ++x) {
        rows_away[x] = (row[x].marks & mark) != 0 ? 0 : std::min(rows_away[x] + 1, out_of_reach);
        cover = std::max(cover - 1, half_widths[rows_away[x]]);
        row[x].marks |= cover >= 0 ? near : 0;
      }
      for (int x = width - 1, cover = -1; x >= 0; --x) {
        cover = std::max(cover - 1, half_widths[rows_away[x]]);
        row[x].marks |= cover >= 0 ? near : 0;
      }
    }
  }
}

void FindFreeMoves(int width, bool diagonal, std::vector<Square>& squares) {
  const int height = std::ssize(squares) / width;
  const uint8_t allowed = diagonal ? 0xff : 0x0f;
  const std::vector<Square> beyond(width, {.marks = kWall});
  for (int y = 0; y < height; ++y) {
    Square* row = &squares[static_cast<size_t>(y) * width];
    const Square* above = y > 0 ? row - width : beyond.data();
    const Square* below = y + 1 < height ? row + width : beyond.data();
    const auto column = [&](int x) {
      return int{above[x].marks != 0} | int{row[x].marks != 0} << 1 | int{below[x].marks != 0} << 2;
    };
    int window = 7 << 3 | column(0);
    for (int x = 0; x < width; ++x) {
      window = (window << 3 | (x + 1 < width ? column(x + 1) : 7)) & 511;
      row[x].free_moves = kFreeMoves[window] & allowed;
    }
  }
}

}  // namespace

int Overhang(double radius) {
  return static_cast<int>(std::ceil(std::clamp<double>(radius - 0.5, 0, kMaxStates)));
}

double SquaredGap(int dx, int dy) {
  const double across = std::max(std::abs(dx) - 0.5, 0.0);
  const double along = std::max(std::abs(dy) - 0.5, 0.0);
  return across * across + along * along;
}

void MarkSquares(const Grid& grid, const Footprint& footprint, Plane<Square>& plane) {
  std::vector<Square>& squares = plane.values;
  const int width = plane.box.width();
  uint8_t present = 0;
  for (Square& square : squares) {
    const uint8_t own = square.marks & kOwnMarks;
    square.marks = own | own << kNearShift;
    present |= own;
  }
  for (const Mark mark : {kWall, kKeepOut, kUnfamiliar}) {
    if ((present & mark) != 0 && Overhang(footprint.radius) > 0) {
      Inflate(width, footprint.radius, mark, squares);
    }
  }
  FindFreeMoves(width, grid.options().diagonal, squares);
  for (int y = plane.box.top; y < plane.box.bottom && grid.has_lanes() && !footprint.walls_only;
       ++y) {
    for (int x = plane.box.left; x < plane.box.right; ++x)
      plane.at(x, y).free_moves &= grid.RightWays({x, y});
  }
}

}  // namespace ird
