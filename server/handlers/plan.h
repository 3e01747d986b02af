// The Plan RPC.
#pragma once

#include "core/planning/plan.h"
#include "ird/v1/plan.pb.h"
#include "server/call.h"
#include "server/catalog/catalog.h"

namespace ird::server {

absl::Status HandlePlan(Call& call, const v1::PlanRequest& request, v1::PlanResponse& response);

struct HeldPlan {
  Plan plan;
  std::optional<Belief> belief;  // Set where the reward is a posterior.
  Reservation memory;
};

// What HandlePlan computes, with its checks of work and memory: for a stream that follows a plan.
absl::StatusOr<HeldPlan> ComputePlan(const Call& call, const Mdp& mdp, const Reward& reward,
                                     const Risk& risk);

}  // namespace ird::server
