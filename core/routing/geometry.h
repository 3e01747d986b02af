// Cells, poses and moves on a grid.
#pragma once

#include <numbers>
#include <optional>
#include <string>

#include "core/mdp/grid.h"

namespace ird {

// A place in the map frame: metres, and radians anticlockwise from the x axis.
struct Pose {
  double x = 0;
  double y = 0;
  double yaw = 0;
};

inline constexpr int kFirstDiagonal = 4;

constexpr double MoveLength(int move) { return move < kFirstDiagonal ? 1 : std::numbers::sqrt2; }

// The move between two neighbouring states.
int MoveBetween(const Grid& grid, int from, int to);

// Metres per cell, or 1 where the grid has no frame.
double Resolution(const Grid& grid);

// These two need a frame. A pose off the map has no cell.
std::optional<Cell> CellAt(const Grid& grid, const Pose& pose);
// The centre of `cell`, facing the way that `move` goes.
Pose PoseAt(const Grid& grid, Cell cell, int move);

// "cell (12, 40)", and where that is in the map frame if there is one.
std::string Describe(const Grid& grid, int state);

}  // namespace ird
