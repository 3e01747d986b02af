#include "core/routing/driving.h"

#include <algorithm>
#include <cmath>

#include "core/routing/block_search.h"

namespace ird {

Route Drive(const SensedMap& map, Way way) {
  const Polyline line = Smooth(map, std::move(way));
  Route route{.states = {map.grid().StateOf(CellAt(map.grid(), line[0]))}, .points = {line[0]}};
  TraceCells(map, line, route.states, route.points);
  return route;
}

Polyline KeepTo(const SensedMap& map, const Route& route, size_t& progress, Cell from, Cell to) {
  const Grid& grid = map.grid();
  const double radius = map.base().steering()->radius();
  const size_t stride = std::max(2, map.base().steering()->block_side());
  const int leeway = static_cast<int>(3 * radius) + 2;
  size_t end = progress;
  const auto gap = [&](size_t index) { return (route.points[index] - Point(to.x, to.y)).norm(); };
  for (size_t i = progress; i < route.points.size() && gap(end) > 1; ++i) {
    if (gap(i) < gap(end)) end = i;
  }
  Polyline line = {Point(from.x, from.y)};
  for (size_t i = progress + 2 * stride; i + stride < end; i += stride) {
    const Cell cell = grid.CellOf(route.states[i]);
    if (map.square(cell).marks == 0 && !Extend(map, line, cell, leeway)) return {};
  }
  progress = end;
  return Extend(map, line, to, leeway) ? line : Polyline();
}

bool IsClearlyBetter(const SensedMap& map, const Polyline& rival, const Polyline& current) {
  // Hysteresis. Noise in the pose changes the two weights by a fraction of a radius, and noise in
  // what is sensed by a share of the whole, so the rival must win by more than both.
  constexpr double kRadii = 2, kShare = 0.03;
  double length = 1;
  for (size_t i = 1; i < rival.size(); ++i) length += (rival[i] - rival[i - 1]).norm();
  return LineWeight(map, current) >
         LineWeight(map, rival) * (1 + kShare + kRadii * map.base().steering()->radius() / length);
}

}  // namespace ird
