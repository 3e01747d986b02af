#include "server/handlers/route.h"

#include "core/routing/geometry.h"
#include "server/convert/reward.h"
#include "server/convert/route.h"
#include "server/planners/routers.h"

namespace ird::server {
namespace {

constexpr int64_t kBytesPerWaypoint = 160;  // As a cell and a pose, in memory and serialised.

absl::Status Refusal(const Obstacle& obstacle, const v1::PlanRouteRequest& request) {
  switch (obstacle.kind) {
    case Obstacle::Kind::kBadStart:
      return Invalid(request.has_start_pose() ? "start_pose" : "start", obstacle.message);
    case Obstacle::Kind::kBadGoal:
      return Invalid(request.has_goal_pose() ? "goal_pose" : "goal", obstacle.message);
    case Obstacle::Kind::kUnfamiliar:
      if (request.allow_partial()) return absl::OkStatus();
      return absl::FailedPreconditionError(absl::StrCat(
          obstacle.message,
          "; have the designer price it, or set `allow_partial` or `allow_unfamiliar`"));
    case Obstacle::Kind::kNoWay:
      break;
  }
  return absl::FailedPreconditionError(obstacle.message);
}

}  // namespace

absl::Status HandlePlanRoute(Call& call, const v1::PlanRouteRequest& request,
                             v1::PlanRouteResponse& response) {
  IRD_ASSIGN_OR_RETURN(const auto router, ResolveRouter(call, request));
  const Grid& grid = router->grid();
  Trip trip{.allow_unfamiliar = request.allow_unfamiliar()};
  IRD_ASSIGN_OR_RETURN(trip.start, StartOf(grid, request));
  IRD_ASSIGN_OR_RETURN(trip.goal, GoalOf(grid, request));
  IRD_ASSIGN_OR_RETURN(const Route route, router->Find(call, trip));
  if (route.obstacle) IRD_RETURN_IF_ERROR(Refusal(*route.obstacle, request));

  IRD_RETURN_IF_ERROR(call.Hold(kBytesPerWaypoint * std::ssize(route.states)));
  WriteWaypoints(grid, route.states, 0, std::ssize(route.states), *response.mutable_cells(),
                 *response.mutable_poses());
  if (request.goal_pose().has_yaw() && !route.obstacle) {
    response.mutable_poses()->rbegin()->set_yaw(request.goal_pose().yaw());
  }
  response.set_cost(route.remaining_costs.front());
  response.set_length(route.length * Resolution(grid));
  response.set_partial(route.obstacle.has_value());
  response.set_escape_moves(route.escape_moves);
  Assign(route.unfamiliar.features, *response.mutable_unfamiliar_features());
  response.set_unfamiliar_reason(route.unfamiliar.text);
  return absl::OkStatus();
}

}  // namespace ird::server
