#include "core/routing/geometry.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_format.h"

namespace ird {

int MoveBetween(const Grid& grid, int from, int to) {
  const Cell a = grid.CellOf(from);
  const Cell b = grid.CellOf(to);
  return std::ranges::find(kMoves, Cell{b.x - a.x, b.y - a.y}) - kMoves.begin();
}

double Resolution(const Grid& grid) {
  return grid.options().frame ? grid.options().frame->resolution : 1;
}

std::optional<Cell> CellAt(const Grid& grid, const Pose& pose) {
  const MapFrame& frame = *grid.options().frame;
  const double cos = std::cos(frame.yaw);
  const double sin = std::sin(frame.yaw);
  const double dx = pose.x - frame.x;
  const double dy = pose.y - frame.y;
  const double right = (cos * dx + sin * dy) / frame.resolution;
  const double up = (cos * dy - sin * dx) / frame.resolution;
  if (!(right >= 0 && right < grid.width() && up >= 0 && up < grid.height())) return std::nullopt;
  return Cell{static_cast<int>(right), grid.height() - 1 - static_cast<int>(up)};
}

Pose PoseAt(const Grid& grid, Cell cell, int move) {
  // Rows count downwards, and the map frame's y axis points up.
  constexpr std::array<int, 8> kEighthsOfATurn = {2, -2, 4, 0, 3, 1, -3, -1};
  const MapFrame& frame = *grid.options().frame;
  const double cos = std::cos(frame.yaw);
  const double sin = std::sin(frame.yaw);
  const double right = (cell.x + 0.5) * frame.resolution;
  const double up = (grid.height() - cell.y - 0.5) * frame.resolution;
  const double yaw = frame.yaw + kEighthsOfATurn[move] * std::numbers::pi / 4;
  return {.x = frame.x + cos * right - sin * up,
          .y = frame.y + sin * right + cos * up,
          .yaw = std::remainder(yaw, 2 * std::numbers::pi)};
}

std::string Describe(const Grid& grid, int state) {
  const Cell cell = grid.CellOf(state);
  std::string text = absl::StrFormat("cell (%d, %d)", cell.x, cell.y);
  if (grid.options().frame) {
    const Pose pose = PoseAt(grid, cell, 0);
    absl::StrAppendFormat(&text, " at (%.2f m, %.2f m)", pose.x, pose.y);
  }
  return text;
}

}  // namespace ird
