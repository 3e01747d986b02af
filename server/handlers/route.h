// The PlanRoute and RateCells RPCs.
#pragma once

#include "ird/v1/route.pb.h"
#include "server/planners/setting.h"

namespace ird::server {

absl::Status HandlePlanRoute(Call& call, const v1::PlanRouteRequest& request,
                             v1::PlanRouteResponse& response);
// Like HandlePlanRoute, but takes the world, the reward and the risk from `setting`.
absl::Status PlanRouteIn(Call& call, const Setting& setting, const v1::PlanRouteRequest& request,
                         v1::PlanRouteResponse& response);
absl::Status HandleRateCells(Call& call, const v1::RateCellsRequest& request,
                             v1::RateCellsResponse& response);

}  // namespace ird::server
