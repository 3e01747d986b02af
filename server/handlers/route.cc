#include "server/handlers/route.h"

#include "server/convert/error.h"
#include "server/convert/mdp.h"
#include "server/convert/route.h"
#include "server/planners/trip_analysis.h"

namespace ird::server {
namespace {

constexpr int64_t kBytesPerWaypoint = 100;  // As a cell and a pose.

// Adds to `refusal` the nearest place that could be reached instead, if there is one.
absl::Status RefuseGoal(Call& call, const SharedRouter& router, Trip trip,
                        const absl::Status& refusal) {
  const Grid& grid = router.grid();
  trip.goal_tolerance = grid.width() + grid.height();
  IRD_ASSIGN_OR_RETURN(const Route near, router.Find(call, trip));
  if (near.failure) return At(refusal, grid, trip.goal.state);
  const int state = near.states.back();
  const double distance =
      (PointOf(grid, state) - PointOf(grid, trip.goal)).norm() * Resolution(grid);
  return At(Reword(refusal, refusal.message(), "; the nearest place that would do is ",
                   Describe(grid, state), ", with a `goal_tolerance` of ",
                   std::ceil(100 * distance) / 100),
            grid, state);
}

absl::Status Refusal(Call& call, const SharedRouter& router, const Trip& trip, const Route& route,
                     const v1::PlanRouteRequest& request) {
  const RouteFailure& failure = *route.failure;
  const auto at = [&](absl::string_view reason, const absl::Status& status) {
    return At(Because(reason, status, route.unfamiliar.features), router.grid(), failure.state);
  };
  switch (failure.kind) {
    case RouteFailure::Kind::kBadStart:
      return at("BAD_START",
                Invalid(request.has_start_pose() ? "start_pose" : "start", failure.message));
    case RouteFailure::Kind::kBadVia:
      return at("BAD_GOAL", Invalid(absl::StrCat("via[", failure.via, "]"), failure.message));
    case RouteFailure::Kind::kBadGoal:
      return RefuseGoal(call, router, trip,
                        Because("BAD_GOAL", Invalid(request.has_goal_pose() ? "goal_pose" : "goal",
                                                    failure.message)));
    case RouteFailure::Kind::kUnfamiliar:
      if (request.allow_partial()) return absl::OkStatus();
      return at("UNFAMILIAR_GROUND",
                absl::FailedPreconditionError(absl::StrCat(
                    failure.message,
                    "; have the designer price it, or set `allow_partial` or `allow_unfamiliar`")));
    case RouteFailure::Kind::kNoWay:
      break;
  }
  return at("NO_WAY", absl::FailedPreconditionError(failure.message));
}

absl::Status Explain(Call& call, const Setting& setting, const Robot& robot, const CostMap& costs,
                     const Trip& trip, const Route& route, v1::RouteExplanation& message) {
  const SensedMap map(costs);
  const Grid& grid = map.grid();
  const double metres = Resolution(grid);
  for (const TerrainUse& use : UseOfTerrain(map, route)) {
    v1::RouteExplanation::Terrain& added = *message.add_terrains();
    added.set_name(use.terrain);
    added.set_length(use.length * metres);
    added.set_cost(use.cost * metres);
  }
  IRD_ASSIGN_OR_RETURN(const auto clearances, LoadClearances(call, setting));
  if (const std::optional<TightestSpot> pinch = LeastClearance(map, *clearances, route)) {
    message.mutable_least_clearance()->set_length(pinch->clearance * metres);
    WritePlace(grid, pinch->state, *message.mutable_least_clearance());
  }
  IRD_ASSIGN_OR_RETURN(const std::vector<Detour> detours,
                       FindDetours(call, setting, robot, map, trip, route));
  for (const Detour& detour : detours) {
    v1::RouteExplanation::Detour& added = *message.add_detours();
    added.set_extra_length(detour.extra_length * metres);
    WritePlace(grid, detour.state, added);
    Assign(detour.terrains, *added.mutable_terrains());
    Assign(detour.unfamiliar.features, *added.mutable_unfamiliar_features());
    added.set_unfamiliar_reason(detour.unfamiliar.text);
    added.set_keep_out(detour.keep_out);
    added.set_one_way(detour.one_way);
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status HandlePlanRoute(Call& call, const v1::PlanRouteRequest& request,
                             v1::PlanRouteResponse& response) {
  IRD_ASSIGN_OR_RETURN(const Setting setting,
                       ResolveSetting(call, SettingFields(request), RiskUse::kRoute));
  return PlanRouteIn(call, setting, request, response);
}

absl::Status PlanRouteIn(Call& call, const Setting& setting, const v1::PlanRouteRequest& request,
                         v1::PlanRouteResponse& response) {
  IRD_ASSIGN_OR_RETURN(const auto site, SiteOf(setting));
  const Grid& grid = site->grid;
  IRD_ASSIGN_OR_RETURN(const Robot robot, ToRobot(grid, request));
  IRD_ASSIGN_OR_RETURN(const Place start, StartOf(grid, request));
  IRD_ASSIGN_OR_RETURN(Trip trip, ToTrip(grid, request));
  trip.start = start;
  IRD_ASSIGN_OR_RETURN(const auto router, SharedRouter::Load(call, setting, robot));
  IRD_ASSIGN_OR_RETURN(const Route route, router->Find(call, trip));
  QueueRouteAnalysis(call, setting, router, robot, SensedMap(router->router().map()), trip, &route);
  if (route.failure) IRD_RETURN_IF_ERROR(Refusal(call, *router, trip, route, request));

  IRD_RETURN_IF_ERROR(call.context().MakeRoom(kBytesPerWaypoint * std::ssize(route.states)));
  WriteWaypoints(grid, route, 0, std::ssize(route.states), *response.mutable_cells(),
                 *response.mutable_poses());
  if (request.goal_pose().has_yaw() && !route.failure) {
    response.mutable_poses()->rbegin()->set_yaw(request.goal_pose().yaw());
  }
  response.set_cost(route.remaining_costs.front());
  response.set_length(route.length * Resolution(grid));
  response.set_partial(route.failure.has_value());
  response.set_escape_moves(route.escape_moves);
  Assign(route.unfamiliar.features, *response.mutable_unfamiliar_features());
  response.set_unfamiliar_reason(route.unfamiliar.text);
  if (!request.explain()) return absl::OkStatus();
  return Explain(call, setting, robot, router->router().map(), trip, route,
                 *response.mutable_explanation());
}

absl::Status HandleRateCells(Call& call, const v1::RateCellsRequest& request,
                             v1::RateCellsResponse& response) {
  IRD_ASSIGN_OR_RETURN(const Setting setting,
                       ResolveSetting(call, SettingFields(request), RiskUse::kRoute));
  IRD_ASSIGN_OR_RETURN(const auto rates, LoadRates(call, setting));
  const Grid& grid = rates->site().grid;
  IRD_RETURN_IF_ERROR(call.context().MakeRoom((sizeof(float) + 1) * grid.cell_count()));
  response.set_width(grid.width());
  response.set_height(grid.height());
  if (grid.options().frame) WriteFrame(*grid.options().frame, *response.mutable_frame());
  response.mutable_rates()->Resize(grid.cell_count(), 0);
  std::string& verdicts = *response.mutable_verdicts();
  verdicts.assign(grid.cell_count(), response.VERDICT_WALL);
  for (int state = 0; state < grid.cell_count(); ++state) {
    if (grid.Is(state, Grid::kBlocked)) continue;
    response.set_rates(state,
                       std::min<double>(rates->rate(state), std::numeric_limits<float>::max()));
    verdicts[state] = grid.IsOffLimits(state)    ? response.VERDICT_KEEP_OUT
                      : rates->unfamiliar(state) ? response.VERDICT_UNFAMILIAR
                                                 : response.VERDICT_UNSPECIFIED;
  }
  return absl::OkStatus();
}

}  // namespace ird::server
