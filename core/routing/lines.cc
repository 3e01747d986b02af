#include "core/routing/lines.h"

#include <algorithm>
#include <cmath>

namespace ird {
namespace {

constexpr double kOnLattice = 1e-9;

// Whether the centres round `point` are unmarked: four, or fewer where it is in line with them.
bool IsOpen(const SensedMap& map, const Point& point) {
  const Cell low = CellAt(map.grid(), point.array() - 0.5 + kOnLattice);
  const Cell high = CellAt(map.grid(), point.array() + 0.5 - kOnLattice);
  return (map.square(low).marks | map.square(high).marks | map.square(Cell{low.x, high.y}).marks |
          map.square(Cell{high.x, low.y}).marks) == 0;
}

bool IsOnMap(const Grid& grid, const Point& point) {
  return point.x() >= -0.5 && point.x() <= grid.width() - 0.5 && point.y() >= -0.5 &&
         point.y() <= grid.height() - 0.5;
}

// The distance along a line until this coordinate, changing at `slope`, is next a whole number.
double ToLattice(double coordinate, double slope) {
  if (slope == 0) return HUGE_VAL;
  return ((slope > 0 ? std::floor(coordinate + kOnLattice) + 1
                     : std::ceil(coordinate - kOnLattice) - 1) -
          coordinate) /
         slope;
}

}  // namespace

double WeightAt(const SensedMap& map, const Point& point) {
  const Box& box = map.base().weights().box;
  const double x = std::clamp<double>(point.x(), 0, box.right - 1),
               y = std::clamp<double>(point.y(), 0, box.bottom - 1);
  const int left = static_cast<int>(x), right = std::min(left + 1, box.right - 1);
  const int top = static_cast<int>(y), bottom = std::min(top + 1, box.bottom - 1);
  const Overlay<float>& weights = map.weights();
  const auto along = [&](int row) {
    return weights.at(left, row) + (x - left) * (weights.at(right, row) - weights.at(left, row));
  };
  const double above = along(top);
  return above + (y - top) * (along(bottom) - above);
}

double LineWeight(const SensedMap& map, const Point& from, const Point& to) {
  const double length = (to - from).norm();
  const int pieces = 1 + static_cast<int>(length / map.base().steering()->spacing());
  const Point stride = (to - from) / pieces;
  double sum = 0;
  for (int i = 0; i < pieces; ++i) sum += WeightAt(map, from + (i + 0.5) * stride);
  return sum * length / pieces;
}

double LineWeight(const SensedMap& map, const Polyline& line) {
  double sum = 0;
  for (size_t i = 1; i < line.size(); ++i) sum += LineWeight(map, line[i - 1], line[i]);
  return sum;
}

bool IsClear(const SensedMap& map, const Point& from, const Point& to) {
  // Half a diagonal from a point to the centre of its cell, plus a whole diagonal from a later
  // point to the farthest centre round it.
  constexpr double kSlack = 1.5 * std::numbers::sqrt2;
  const Grid& grid = map.grid();
  if (!IsOnMap(grid, from) || !IsOnMap(grid, to)) return false;
  const bool one_way = grid.has_lanes() && !map.base().footprint().walls_only;
  const double length = (to - from).norm(), reach = map.base().steering()->reach();
  const double needed = map.base().footprint().radius + kSlack;
  const Point direction = (to - from) / std::max(length, kOnLattice);
  for (double gone = 0; gone < length - kOnLattice;) {
    const Point point = from + gone * direction;
    const Cell cell = CellAt(grid, point);
    double stride = std::min<double>(map.clearances().at(cell.x, cell.y), reach) - needed;
    if (stride < 1 || one_way) {
      stride = std::min({ToLattice(point.x(), direction.x()), ToLattice(point.y(), direction.y()),
                         length - gone});
      const Point middle = point + stride / 2 * direction;
      if (!IsOpen(map, middle)) return false;
      for (const Point& on : {point, middle, Point(point + stride * direction)}) {
        if (one_way &&
            grid.IsWrongWay(grid.StateOf(CellAt(grid, on)), direction.x(), direction.y()))
          return false;
      }
    }
    gone += stride;
  }
  return true;
}

void TraceCells(const SensedMap& map, const Polyline& line, std::vector<int32_t>& states,
                Polyline& points) {
  const Grid& grid = map.grid();
  Cell last = grid.CellOf(states.back());
  const auto add = [&](const Point& point, Cell cell) {
    if (cell == last) return;
    if (cell.x != last.x && cell.y != last.y) {
      // A move may not pass the corner of a marked cell, so it goes round by the other.
      const Cell level = {cell.x, last.y}, plumb = {last.x, cell.y};
      const uint8_t ends = map.square(cell).marks | map.square(last).marks;
      const bool by_level = (map.square(level).marks & ~ends) == 0,
                 by_plumb = (map.square(plumb).marks & ~ends) == 0;
      if (by_level != by_plumb || !grid.options().diagonal) {
        states.push_back(grid.StateOf(by_level ? level : plumb));
        points.push_back((points.back() + point) / 2);
      }
    }
    states.push_back(grid.StateOf(last = cell));
    points.push_back(point);
  };
  // A little under a cell at a time along the steeper axis, so that none is skipped.
  constexpr double kStride = 0.999;
  double ahead = kStride;
  for (size_t i = 1; i < line.size(); ++i) {
    const Point span = line[i] - line[i - 1];
    const double length = span.lpNorm<Eigen::Infinity>();
    const Cell end = CellAt(grid, line[i]);
    // A single grid move, such as a search makes through marked cells, is kept as it is.
    if (length <= 1 && line[i] == Point(end.x, end.y)) {
      if (length > 0) add(line[i - 1], CellAt(grid, line[i - 1]));
      add(line[i], end);
      ahead = kStride;
      continue;
    }
    for (const Point stride = span / length; ahead <= length; ahead += kStride) {
      const Point point = line[i - 1] + ahead * stride;
      add(point, CellAt(grid, point));
    }
    ahead -= length;
  }
  add(line.back(), CellAt(grid, line.back()));
  if (points.size() > 1) points.back() = line.back();
}

}  // namespace ird
