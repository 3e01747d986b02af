#include "server/convert/route.h"

#include "core/mdp/checks.h"
#include "core/routing/geometry.h"
#include "server/convert/mdp.h"

namespace ird::server {

absl::StatusOr<int> ToState(const Grid& grid, const v1::Cell& cell, absl::string_view field) {
  if (grid.Contains(ToCell(cell))) return grid.StateOf(ToCell(cell));
  return Invalid(field, "cell (", cell.x(), ", ", cell.y(), ") is off the map, which is ",
                 grid.width(), " cells wide and ", grid.height(), " high");
}

absl::StatusOr<int> ToState(const Grid& grid, const v1::Pose& pose, absl::string_view field) {
  IRD_ASSIGN_OR_RETURN(const std::optional<int> state, FindState(grid, pose, field));
  if (state) return *state;
  const MapFrame& frame = *grid.options().frame;
  return Invalid(field, "(", pose.x(), " m, ", pose.y(), " m) is off the map, which is ",
                 grid.width() * frame.resolution, " m by ", grid.height() * frame.resolution,
                 " m from its corner at (", frame.x, " m, ", frame.y, " m)");
}

absl::StatusOr<std::optional<int>> FindState(const Grid& grid, const v1::Pose& pose,
                                             absl::string_view field) {
  if (!grid.options().frame) {
    return Invalid(field, "is a pose, but the grid has no `frame`; give a cell");
  }
  IRD_RETURN_IF_ERROR(Within(field, CheckNumber(pose.x(), "x")));
  IRD_RETURN_IF_ERROR(Within(field, CheckNumber(pose.y(), "y")));
  IRD_RETURN_IF_ERROR(Within(field, CheckNumber(pose.yaw(), "yaw")));
  const std::optional<Cell> cell = CellAt(grid, {.x = pose.x(), .y = pose.y()});
  return cell ? std::optional(grid.StateOf(*cell)) : std::nullopt;
}

void WriteWaypoints(const Grid& grid, absl::Span<const int32_t> states, int begin, int end,
                    google::protobuf::RepeatedPtrField<v1::Cell>& cells,
                    google::protobuf::RepeatedPtrField<v1::Pose>& poses) {
  constexpr int kAlongTheXAxis = 3;
  for (int i = begin; i < end; ++i) {
    const Cell cell = grid.CellOf(states[i]);
    v1::Cell& cell_message = *cells.Add();
    cell_message.set_x(cell.x);
    cell_message.set_y(cell.y);
    if (!grid.options().frame) continue;
    const int from = std::min<int>(i, std::ssize(states) - 2);
    const Pose pose = PoseAt(
        grid, cell, from < 0 ? kAlongTheXAxis : MoveBetween(grid, states[from], states[from + 1]));
    v1::Pose& pose_message = *poses.Add();
    pose_message.set_x(pose.x);
    pose_message.set_y(pose.y);
    pose_message.set_yaw(pose.yaw);
  }
}

absl::Status CheckRadius(double radius) {
  IRD_RETURN_IF_ERROR(CheckNumber(radius, "robot_radius"));
  if (radius < 0) return Invalid("robot_radius", "is ", radius, ", but must not be negative");
  return absl::OkStatus();
}

}  // namespace ird::server
