// The ScorePolicy RPC.
#pragma once

#include "ird/v1/plan.pb.h"
#include "server/call.h"

namespace ird::server {

absl::Status HandleScorePolicy(Call& call, const v1::ScorePolicyRequest& request,
                               v1::ScorePolicyResponse& response);

}  // namespace ird::server
