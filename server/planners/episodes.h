// Plans and targets with their checks of memory, for the handlers and the streams that follow them.
#pragma once

#include <optional>

#include "core/planning/plan.h"
#include "core/target/target.h"
#include "ird/v1/target.pb.h"
#include "server/call.h"
#include "server/catalog/catalog.h"

namespace ird::server {

// What a plan or a target is to follow.
struct Objective {
  static absl::StatusOr<Objective> Create(const Call& call, Reward reward, const Risk& risk);

  std::optional<RewardModel> model;  // None for a literal reward.
  LiteralReward literal;
};

struct HeldPlan {
  Plan plan;
  Reservation memory;
};

absl::StatusOr<HeldPlan> ComputePlan(const Call& call, const Mdp& mdp, const Objective& objective);

struct HeldTargetPlan {
  TargetPlan plan;
  Reservation memory;
};

absl::StatusOr<HeldTargetPlan> ComputeTarget(const Call& call, const Mdp& mdp,
                                             const Objective& objective, const Target& target);

// Refusals name fields of the request.
absl::StatusOr<Objective> ResolveObjective(const Call& call, const v1::PlanRequest& request,
                                           const Mdp& mdp);
absl::StatusOr<Objective> ResolveObjective(const Call& call,
                                           const v1::PlanToTargetRequest& request);
absl::StatusOr<Target> ToTarget(const v1::PlanToTargetRequest& request);

// A learner has no policy to give or to follow, which is a fault of `field`.
absl::Status NoPolicy(absl::string_view field);

}  // namespace ird::server
