// Places and routes, between messages and the core.
#pragma once

#include <optional>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "base/status.h"
#include "core/mdp/grid.h"
#include "google/protobuf/repeated_ptr_field.h"
#include "ird/v1/mdp.pb.h"

namespace ird::server {

// The state at a place. One off the map is refused as a fault of `field`, as is a pose on a grid
// that has no frame.
absl::StatusOr<int> ToState(const Grid& grid, const v1::Cell& cell, absl::string_view field);
absl::StatusOr<int> ToState(const Grid& grid, const v1::Pose& pose, absl::string_view field);

// The same, but a pose off the map is no fault.
absl::StatusOr<std::optional<int>> FindState(const Grid& grid, const v1::Pose& pose,
                                             absl::string_view field);

// These two are for any request with the fields of a PlanRouteRequest that they name.
template <typename Request>
absl::StatusOr<int> StartOf(const Grid& grid, const Request& request) {
  if (request.has_start_pose()) return ToState(grid, request.start_pose(), "start_pose");
  if (request.has_start()) return ToState(grid, request.start(), "start");
  return Invalid("start", "is missing; a route needs `start` or `start_pose`");
}

template <typename Request>
absl::StatusOr<int> GoalOf(const Grid& grid, const Request& request) {
  if (request.has_goal_pose()) return ToState(grid, request.goal_pose(), "goal_pose");
  if (request.has_goal()) return ToState(grid, request.goal(), "goal");
  return Invalid("goal", "is missing; a route needs `goal` or `goal_pose`");
}

// Writes states[begin] up to states[end]. Each pose faces the next state, and the last state's
// faces the way that the robot came. A grid with no frame gets no poses.
void WriteWaypoints(const Grid& grid, absl::Span<const int32_t> states, int begin, int end,
                    google::protobuf::RepeatedPtrField<v1::Cell>& cells,
                    google::protobuf::RepeatedPtrField<v1::Pose>& poses);

// Refusals name the field `robot_radius`.
absl::Status CheckRadius(double radius);

}  // namespace ird::server
