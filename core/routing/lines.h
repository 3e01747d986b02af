// Straight lines across a map that is ready for drivable routes.
#pragma once

#include <vector>

#include "core/mdp/geometry.h"
#include "core/routing/sensed_map.h"

namespace ird {

using Polyline = std::vector<Point>;

// The one that holds the point, or the nearest on the map.
inline Cell CellAt(const Grid& grid, const Point& point) {
  return {std::clamp(static_cast<int>(point.x() + 0.5), 0, grid.width() - 1),
          std::clamp(static_cast<int>(point.y() + 0.5), 0, grid.height() - 1)};
}

// Between the weights of the four nearest centres.
double WeightAt(const SensedMap& map, const Point& point);
// Its integral along the line.
double LineWeight(const SensedMap& map, const Point& from, const Point& to);
double LineWeight(const SensedMap& map, const Polyline& line);

// Whether every centre that the line passes between is unmarked, and it goes against no heading. So
// a clear line keeps off all that a search by the grid's moves does.
bool IsClear(const SensedMap& map, const Point& from, const Point& to);

// Appends the cells that `line` passes after its first, each a move from the last, with a point of
// the line for each. The last point is the line's own.
void TraceCells(const SensedMap& map, const Polyline& line, std::vector<int32_t>& states,
                Polyline& points);

}  // namespace ird
