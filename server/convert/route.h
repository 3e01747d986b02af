// Places and routes, between messages and the core.
#pragma once

#include <optional>

#include "absl/status/statusor.h"
#include "base/status.h"
#include "core/routing/route.h"
#include "google/protobuf/repeated_ptr_field.h"
#include "ird/v1/control.pb.h"

namespace ird::server {

// A place off the map, or a pose on a grid that has no frame, is INVALID_ARGUMENT on `field`.
absl::StatusOr<Place> ToPlace(const Grid& grid, const v1::Cell& cell, absl::string_view field);
absl::StatusOr<Place> ToPlace(const Grid& grid, const v1::Pose& pose, absl::string_view field);
absl::StatusOr<Place> ToPlace(const Grid& grid, const v1::Place& place, absl::string_view field);

// Like ToPlace, but returns nullopt for a pose off the map.
absl::StatusOr<std::optional<Place>> FindPlace(const Grid& grid, const v1::Pose& pose,
                                               absl::string_view field);

// StartOf and GoalOf take any request that has the start and goal fields of a PlanRouteRequest.
template <typename Request>
absl::StatusOr<Place> StartOf(const Grid& grid, const Request& request) {
  if (request.has_start_pose()) return ToPlace(grid, request.start_pose(), "start_pose");
  if (request.has_start()) return ToPlace(grid, request.start(), "start");
  return Invalid("start", "is missing; a route needs `start` or `start_pose`");
}

template <typename Request>
absl::StatusOr<Place> GoalOf(const Grid& grid, const Request& request) {
  if (request.has_goal_pose()) return ToPlace(grid, request.goal_pose(), "goal_pose");
  if (request.has_goal()) return ToPlace(grid, request.goal(), "goal");
  return Invalid("goal", "is missing; a route needs `goal` or `goal_pose`");
}

// Fills in all of the trip but its start.
absl::StatusOr<Trip> ToTrip(const Grid& grid, const v1::PlanRouteRequest& request);
// The same for a new `goal` on a stream that was opened with `task`. Refusals name fields of
// `goal`.
absl::StatusOr<Trip> ToTrip(const Grid& grid, const v1::PlanRouteRequest& task,
                            const v1::Goal& goal);

absl::StatusOr<Robot> ToRobot(const Grid& grid, const v1::PlanRouteRequest& request);

// Refuses a length that is negative, or is not a valid number.
absl::Status CheckLength(double length, absl::string_view field);

void WritePose(const Grid& grid, const Place& place, v1::Pose& pose);

// For any message with the fields `cell` and `pose`.
template <typename Message>
void WritePlace(const Grid& grid, const Place& place, Message& message) {
  const Cell cell = grid.CellOf(place.state);
  message.mutable_cell()->set_x(cell.x);
  message.mutable_cell()->set_y(cell.y);
  if (grid.options().frame) WritePose(grid, place, *message.mutable_pose());
}

// Writes the waypoints from `begin` up to `end`. Each pose faces the next waypoint, and the last
// one's faces the way that the robot came. A grid with no frame gets no poses.
void WriteWaypoints(const Grid& grid, const Route& route, int begin, int end,
                    google::protobuf::RepeatedPtrField<v1::Cell>& cells,
                    google::protobuf::RepeatedPtrField<v1::Pose>& poses);

}  // namespace ird::server
