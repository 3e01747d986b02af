// Collision checks, weights and rasterisation of straight lines, for drivable routes.
#pragma once

#include <vector>

#include "core/mdp/geometry.h"
#include "core/routing/sensed_map.h"

namespace ird {

using Polyline = std::vector<Point>;

// The cell that contains `point`, or the nearest cell if the point is off the map.
inline Cell CellAt(const Grid& grid, const Point& point) {
  const Point from_corner = point + Point(0.5, 0.5);
  return {std::clamp(static_cast<int>(from_corner.x()), 0, grid.width() - 1),
          std::clamp(static_cast<int>(from_corner.y()), 0, grid.height() - 1)};
}

// The weight at `point`, interpolated bilinearly between the four nearest cell centres.
double WeightAt(const SensedMap& map, const Point& point);
// The integral of WeightAt along the line.
double LineWeight(const SensedMap& map, const Point& from, const Point& to);
double LineWeight(const SensedMap& map, const Polyline& line);

// Whether every cell centre that the line passes between is unmarked, and the line obeys one-way
// ground. So a clear line avoids everything that a search by the grid's moves avoids.
bool IsClear(const SensedMap& map, const Point& from, const Point& to);

// Appends to `states` the cells that `line` passes after its first, each one move from the last,
// and to `points` a point of the line for each. The last point appended is the end of the line.
// Both must already hold the start.
void TraceCells(const SensedMap& map, const Polyline& line, std::vector<int32_t>& states,
                Polyline& points);

}  // namespace ird
