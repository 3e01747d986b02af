// The PlanRoute RPC.
#pragma once

#include "ird/v1/route.pb.h"
#include "server/call.h"
#include "server/catalog/routers.h"

namespace ird::server {

absl::Status HandlePlanRoute(Call& call, const v1::PlanRouteRequest& request,
                             v1::PlanRouteResponse& response);

// For the request's world, reward, risk and radius.
absl::StatusOr<std::shared_ptr<const SharedRouter>> ResolveRouter(
    const Call& call, const v1::PlanRouteRequest& request);

}  // namespace ird::server
