// Solves plans and targets, for both the handlers and the control streams.
#pragma once

#include <optional>

#include "core/planning/plan.h"
#include "core/target/target.h"
#include "ird/v1/target.pb.h"
#include "server/planners/setting.h"

namespace ird::server {

// An MDP with the reward to plan under: a posterior's model, or a literal reward.
struct Episode {
  static absl::StatusOr<Episode> ForPlan(Call& call, const Setting& setting);
  static absl::StatusOr<Episode> ForTarget(Call& call, const Setting& setting);

  // `world` is `mdp`, or a copy with sensed changes, another start or fewer steps.
  absl::StatusOr<Plan> Solve(const Mdp& world, const Context& context) const;
  absl::StatusOr<TargetPlan> Solve(const Mdp& world, const Target& target,
                                   const Context& context) const;

  Mdp mdp;
  std::optional<RewardModel> model;  // None for a literal reward.
  LiteralReward literal;
};

// Refusals name fields of the request.
absl::StatusOr<Target> ToTarget(const v1::PlanToTargetRequest& request);

// The error, on `field`, for a request that needs a policy from a learner, which has none.
absl::Status NoPolicy(absl::string_view field);

}  // namespace ird::server
