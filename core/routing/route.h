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
  // In cells. If the goal cannot be reached, a place this near to it will do.
  double goal_tolerance = 0;
};

// Why a route does not reach its goal.
struct RouteFailure {
  enum class Kind { kBadStart, kBadVia, kBadGoal, kNoWay, kUnfamiliar };

  Kind kind = Kind::kNoWay;
  std::string message;  // Says where and why.
  // For kUnfamiliar, the first unfamiliar cell. For kNoWay, the reachable cell nearest the goal.
  // Otherwise the cell at fault.
  int state = 0;
  int via = 0;  // For kBadVia, the index into Trip::via.
};

struct Route {
  // The cells from the start to the goal, both included. With a kUnfamiliar obstacle they end at
  // the fence, and with any other obstacle there are none.
  std::vector<int32_t> states;
  Polyline points;                      // One per state, on a drivable route.
  std::vector<double> remaining_costs;  // From each state to the last.
  double length = 0;                    // In cells.
  int escape_moves = 0;
  Reason unfamiliar;  // Why the ground that the route enters, or would have to, is unfamiliar.
  std::optional<RouteFailure> failure;

  Point PointAt(const Grid& grid, size_t index) const {
    return points.empty() ? PointOf(grid, states[index]) : points[index];
  }
};

// Calls visit(state, length) for the ground that the robot pays for on its move from `index`: the
// cell that it leaves or, on a drivable route, samples of all that is under it.
void ForEachPaid(const SensedMap& map, const Route& route, size_t index,
                 absl::FunctionRef<void(int, double)> visit);

// Fills in the length, costs and unfamiliar ground of a route whose states, points and escape moves
// are set. Unless `allow_unfamiliar`, cuts the route short before the first move after the escape
// that touches the fence.
Route Measure(const SensedMap& map, Route route, bool allow_unfamiliar);

}  // namespace ird
