// A rectangle of cells that lies anywhere in a map's frame, at any resolution.
#pragma once

#include "absl/functional/function_ref.h"
#include "core/mdp/grid.h"

namespace ird {

// Its cells are numbered row by row from the lower-left corner, as in a ROS OccupancyGrid.
struct Window {
  MapFrame frame;
  int width = 0;
  int height = 0;
};

// The part of `grid` that is `side` cells square and has `corner` at its top left.
Window WindowAt(const Grid& grid, Cell corner, int side);

// Calls visit(state, index, again) for each pair of a grid cell and a window cell in which one
// contains the other's centre. `again` is false the first time that a state is visited.
void ForEachOverlap(const Grid& grid, const Window& window,
                    absl::FunctionRef<void(int, int, bool)> visit);

}  // namespace ird
