// The PlanToTarget RPC.
#pragma once

#include "ird/v1/target.pb.h"
#include "server/call.h"

namespace ird::server {

absl::Status HandlePlanToTarget(Call& call, const v1::PlanToTargetRequest& request,
                                v1::PlanToTargetResponse& response);

}  // namespace ird::server
