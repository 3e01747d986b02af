#include "core/mdp/geometry.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_format.h"

namespace ird {

int MoveBetween(const Grid& grid, int from, int to) {
  const Cell a = grid.CellOf(from);
  const Cell b = grid.CellOf(to);
  return std::ranges::find(kMoves, Cell{b.x - a.x, b.y - a.y}) - kMoves.begin();
}

Eigen::Affine2d ToMetres(const MapFrame& frame) {
  return Eigen::Translation2d(frame.x, frame.y) * Eigen::Rotation2Dd(frame.yaw) *
         Eigen::Scaling(frame.resolution);
}

// Rows count downwards, and the map frame's y axis points up.
Eigen::Affine2d ToMetres(const Grid& grid) {
  return ToMetres(FrameOf(grid)) * Eigen::Translation2d(0.5, grid.height() - 0.5) *
         Eigen::Scaling(1.0, -1.0);
}

std::optional<Place> PlaceAt(const Grid& grid, const Eigen::Vector2d& metres) {
  const MapFrame frame = FrameOf(grid);
  const Eigen::Vector2d cells = Eigen::Rotation2Dd(-frame.yaw) *
                                (metres - Eigen::Vector2d(frame.x, frame.y)) / frame.resolution;
  if (!(cells.x() >= 0 && cells.x() < grid.width() && cells.y() >= 0 && cells.y() < grid.height()))
    return std::nullopt;
  const int right = static_cast<int>(cells.x()), up = static_cast<int>(cells.y());
  return Place(grid.StateOf({right, grid.height() - 1 - up}),
               {cells.x() - right - 0.5, up + 0.5 - cells.y()});
}

std::string Describe(const Grid& grid, int state) {
  const Cell cell = grid.CellOf(state);
  std::string text = absl::StrFormat("cell (%d, %d)", cell.x, cell.y);
  if (grid.options().frame) {
    const Eigen::Vector2d metres = ToMetres(grid) * PointOf(grid, state);
    absl::StrAppendFormat(&text, " at (%.2f m, %.2f m)", metres.x(), metres.y());
  }
  return text;
}

}  // namespace ird
