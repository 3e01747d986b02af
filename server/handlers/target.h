// The PlanToTarget RPC.
#pragma once

#include <memory>

#include "core/planning/policy.h"
#include "ird/v1/target.pb.h"
#include "server/call.h"
#include "server/catalog/catalog.h"

namespace ird::server {

absl::Status HandlePlanToTarget(Call& call, const v1::PlanToTargetRequest& request,
                                v1::PlanToTargetResponse& response);

struct HeldPolicy {
  std::shared_ptr<const Policy> policy;
  Reservation memory;
};

// The policy behind that reply, for a stream that follows it. `mdp` and `reward` stand in for the
// request's own. A learner is refused.
absl::StatusOr<HeldPolicy> ComputeTargetPolicy(const Call& call,
                                               const std::shared_ptr<const Mdp>& mdp,
                                               const Reward& reward,
                                               const v1::PlanToTargetRequest& request);

}  // namespace ird::server
