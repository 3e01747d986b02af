// The Plan RPC.
#pragma once

#include "ird/v1/plan.pb.h"
#include "server/call.h"

namespace ird::server {

absl::Status HandlePlan(Call& call, const v1::PlanRequest& request, v1::PlanResponse& response);

}  // namespace ird::server
