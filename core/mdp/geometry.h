// Cells, poses and moves on a grid.
#pragma once

#include <Eigen/Geometry>
#include <numbers>
#include <optional>
#include <string>

#include "core/mdp/grid.h"

namespace ird {

// A place on a grid, in cells across and down. The centre of a cell has whole coordinates.
using Point = Eigen::Vector2d;

// A state, and an offset from the centre of its cell.
struct Place {
  Place(int state = 0) : state(state) {}  // NOLINT(google-explicit-constructor): its centre.
  Place(int state, const Point& offset) : state(state), offset(offset) {}

  int state;
  Point offset = Point::Zero();
};

inline constexpr int kFirstDiagonal = 4;

constexpr double MoveLength(int move) { return move < kFirstDiagonal ? 1 : std::numbers::sqrt2; }

// The move between two neighbouring states.
int MoveBetween(const Grid& grid, int from, int to);

// The grid's frame. A grid without one lies at the origin, at one metre per cell.
inline MapFrame FrameOf(const Grid& grid) { return grid.options().frame.value_or(MapFrame()); }
inline double Resolution(const Grid& grid) { return FrameOf(grid).resolution; }

// From cells, counted from the frame's lower-left corner, to metres in the map frame.
Eigen::Affine2d ToMetres(const MapFrame& frame);
// From a Point to metres in the map frame.
Eigen::Affine2d ToMetres(const Grid& grid);

inline Point PointOf(const Grid& grid, const Place& place) {
  const Cell cell = grid.CellOf(place.state);
  return Point(cell.x, cell.y) + place.offset;
}

// The place at a position in the map frame, or nullopt if that is off the map.
std::optional<Place> PlaceAt(const Grid& grid, const Eigen::Vector2d& metres);

// "cell (12, 40)", and where that is in the map frame if there is one.
std::string Describe(const Grid& grid, int state);

}  // namespace ird
