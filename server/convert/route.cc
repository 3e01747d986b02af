#include "server/convert/route.h"

#include "core/mdp/checks.h"
#include "server/convert/mdp.h"

namespace ird::server {
namespace {

constexpr int kMostVia = 1000;

absl::StatusOr<std::vector<Place>> ToVia(
    const Grid& grid, const google::protobuf::RepeatedPtrField<v1::Place>& places) {
  if (places.size() > kMostVia)
    return Invalid("via", "has ", places.size(), " places; the most is ", kMostVia);
  std::vector<Place> via;
  for (const v1::Place& place : places) {
    IRD_ASSIGN_OR_RETURN(const Place next,
                         ToPlace(grid, place, absl::StrCat("via[", via.size(), "]")));
    via.push_back(next);
  }
  return via;
}

}  // namespace

absl::StatusOr<Place> ToPlace(const Grid& grid, const v1::Cell& cell, absl::string_view field) {
  if (grid.Contains(ToCell(cell))) return Place(grid.StateOf(ToCell(cell)));
  return Invalid(field, "cell (", cell.x(), ", ", cell.y(), ") is off the map, which is ",
                 grid.width(), " cells wide and ", grid.height(), " high");
}

absl::StatusOr<Place> ToPlace(const Grid& grid, const v1::Pose& pose, absl::string_view field) {
  IRD_ASSIGN_OR_RETURN(const std::optional<Place> place, FindPlace(grid, pose, field));
  if (place) return *place;
  const MapFrame& frame = *grid.options().frame;
  return Invalid(field, "(", pose.x(), " m, ", pose.y(), " m) is off the map, which is ",
                 grid.width() * frame.resolution, " m by ", grid.height() * frame.resolution,
                 " m from its corner at (", frame.x, " m, ", frame.y, " m)");
}

absl::StatusOr<Place> ToPlace(const Grid& grid, const v1::Place& place, absl::string_view field) {
  if (place.has_pose()) return Within(field, ToPlace(grid, place.pose(), "pose"));
  if (place.has_cell()) return Within(field, ToPlace(grid, place.cell(), "cell"));
  return Invalid(field, "needs a `cell` or a `pose`");
}

absl::StatusOr<std::optional<Place>> FindPlace(const Grid& grid, const v1::Pose& pose,
                                               absl::string_view field) {
  if (!grid.options().frame) {
    return Invalid(field, "is a pose, but the grid has no `frame`; give a cell");
  }
  IRD_RETURN_IF_ERROR(Within(field, CheckNumber(pose.x(), "x")));
  IRD_RETURN_IF_ERROR(Within(field, CheckNumber(pose.y(), "y")));
  IRD_RETURN_IF_ERROR(Within(field, CheckNumber(pose.yaw(), "yaw")));
  return PlaceAt(grid, {pose.x(), pose.y()});
}

absl::StatusOr<Trip> ToTrip(const Grid& grid, const v1::PlanRouteRequest& request) {
  IRD_RETURN_IF_ERROR(CheckLength(request.goal_tolerance(), "goal_tolerance"));
  Trip trip{.allow_unfamiliar = request.allow_unfamiliar(),
            .goal_tolerance = request.goal_tolerance() / Resolution(grid)};
  IRD_ASSIGN_OR_RETURN(trip.goal, GoalOf(grid, request));
  IRD_ASSIGN_OR_RETURN(trip.via, ToVia(grid, request.via()));
  return trip;
}

absl::StatusOr<Trip> ToTrip(const Grid& grid, const v1::PlanRouteRequest& task,
                            const v1::Goal& goal) {
  const double tolerance = goal.has_tolerance() ? goal.tolerance() : task.goal_tolerance();
  IRD_RETURN_IF_ERROR(CheckLength(tolerance, "tolerance"));
  Trip trip{.allow_unfamiliar = task.allow_unfamiliar(),
            .goal_tolerance = tolerance / Resolution(grid)};
  IRD_ASSIGN_OR_RETURN(trip.goal, ToPlace(grid, goal.place(), "place"));
  IRD_ASSIGN_OR_RETURN(trip.via, ToVia(grid, goal.via()));
  return trip;
}

absl::StatusOr<Robot> ToRobot(const Grid& grid, const v1::PlanRouteRequest& request) {
  IRD_RETURN_IF_ERROR(CheckLength(request.robot_radius(), "robot_radius"));
  IRD_RETURN_IF_ERROR(CheckLength(request.margin(), "margin"));
  Robot robot{.radius = request.robot_radius()};
  if (robot.radius > 0 && grid.options().frame && !request.exact()) {
    robot.margin = request.has_margin() ? request.margin() : Robot::kDefaultMargin;
  } else if (request.has_margin()) {
    return Invalid("margin",
                   "is for a drivable route, which needs a `robot_radius` and a grid with a frame, "
                   "and is not `exact`");
  }
  return robot;
}

absl::Status CheckLength(double length, absl::string_view field) {
  IRD_RETURN_IF_ERROR(CheckNumber(length, field));
  if (length < 0) return Invalid(field, "is ", length, ", but must not be negative");
  return absl::OkStatus();
}

void WritePose(const Grid& grid, const Place& place, v1::Pose& pose) {
  const Eigen::Vector2d metres = ToMetres(grid) * PointOf(grid, place);
  pose.set_x(metres.x());
  pose.set_y(metres.y());
}

void WriteWaypoints(const Grid& grid, const Route& route, int begin, int end,
                    google::protobuf::RepeatedPtrField<v1::Cell>& cells,
                    google::protobuf::RepeatedPtrField<v1::Pose>& poses) {
  cells.Reserve(end - begin);
  for (int i = begin; i < end; ++i) {
    const Cell cell = grid.CellOf(route.states[i]);
    v1::Cell& message = *cells.Add();
    message.set_x(cell.x);
    message.set_y(cell.y);
  }
  if (!grid.options().frame) return;
  const Eigen::Affine2d to_metres = ToMetres(grid);
  poses.Reserve(end - begin);
  for (int i = begin; i < end; ++i) {
    const int from = std::min<int>(i, std::ssize(route.states) - 2);
    const Eigen::Vector2d metres = to_metres * route.PointAt(grid, i);
    const Eigen::Vector2d heading =
        to_metres.linear() *
        (from < 0 ? Point(1, 0) : Point(route.PointAt(grid, from + 1) - route.PointAt(grid, from)));
    v1::Pose& message = *poses.Add();
    message.set_x(metres.x());
    message.set_y(metres.y());
    message.set_yaw(std::atan2(heading.y() + 0.0, heading.x()));  // Due west is +π.
  }
}

}  // namespace ird::server
