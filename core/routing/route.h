// A way across a grid, or why there is none.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/routing/sensed_map.h"

namespace ird {

struct Obstacle {
  enum class Kind { kBadStart, kBadGoal, kNoWay, kUnfamiliar };

  Kind kind = Kind::kNoWay;
  std::string message;  // Says where and why.
};

struct Route {
  // From the start, which is included. They reach the goal unless there is an obstacle; before
  // unfamiliar ground they reach the fence, and before any other there are none.
  std::vector<int32_t> states;
  std::vector<double> remaining_costs;  // From each of them to the last.
  double length = 0;                    // In cells.
  int escape_moves = 0;
  Reason unfamiliar;  // Of the ground that it enters, or would have to.
  std::optional<Obstacle> obstacle;
};

// Measures the route through `states`, whose first `escape_moves` lead off ground that the robot
// should not be on. Unless `allow_unfamiliar`, it ends before any later move touches the fence.
Route TraceRoute(const SensedMap& map, std::vector<int32_t> states, int escape_moves,
                 bool allow_unfamiliar);

}  // namespace ird
