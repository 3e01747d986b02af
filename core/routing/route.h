// A way across a grid, or why there is none.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/routing/lines.h"

namespace ird {

struct Trip {
  Place start;
  Place goal;
  bool allow_unfamiliar = false;
  std::vector<Place> via;  // To pass through, in order.
  double goal_tolerance =
      0;  // In cells. Where the goal cannot be reached, a place this near will do.
};

struct Obstacle {
  enum class Kind { kBadStart, kBadVia, kBadGoal, kNoWay, kUnfamiliar };

  Kind kind = Kind::kNoWay;
  std::string message;  // Says where and why.
  // The first unfamiliar cell, the nearest that can be reached, or else the one at fault.
  int state = 0;
  int via = 0;  // The one at fault.
};

struct Route {
  // From the start, which is included. They reach the goal unless there is an obstacle; before
  // unfamiliar ground they reach the fence, and before any other there are none.
  std::vector<int32_t> states;
  Polyline points;                      // One for each of them, on a drivable route.
  std::vector<double> remaining_costs;  // From each of them to the last.
  double length = 0;                    // In cells.
  int escape_moves = 0;
  Reason unfamiliar;  // Of the ground that it enters, or would have to.
  std::optional<Obstacle> obstacle;

  Point PointAt(const Grid& grid, size_t index) const {
    return points.empty() ? PointOf(grid, states[index]) : points[index];
  }
};

// Calls visit(state, length) for the ground that the robot pays for on its move from `index`: the
// cell that it leaves or, on a drivable route, samples of all that is under it.
void ForEachPaid(const SensedMap& map, const Route& route, size_t index,
                 absl::FunctionRef<void(int, double)> visit);

// Measures a route of which the states, the points and the escape moves are known. Unless
// `allow_unfamiliar`, it ends before any move after those touches the fence.
Route Measure(const SensedMap& map, Route route, bool allow_unfamiliar);

}  // namespace ird
