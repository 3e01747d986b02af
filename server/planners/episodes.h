// Plans and targets, for the handlers and for the streams that follow them.
#pragma once

#include <optional>

#include "core/planning/plan.h"
#include "core/target/target.h"
#include "ird/v1/target.pb.h"
#include "server/planners/setting.h"

namespace ird::server {

// An MDP, and what a plan or a target is to follow in it.
struct Episode {
  static absl::StatusOr<Episode> ForPlan(Call& call, const Setting& setting);
  static absl::StatusOr<Episode> ForTarget(Call& call, const Setting& setting);

  // `world` is `mdp`, or what has become of it.
  absl::StatusOr<Plan> Solve(const Mdp& world, const Context& context) const;
  absl::StatusOr<TargetPlan> Solve(const Mdp& world, const Target& target,
                                   const Context& context) const;

  Mdp mdp;
  std::optional<RewardModel> model;  // None for a literal reward.
  LiteralReward literal;
};

// Refusals name fields of the request.
absl::StatusOr<Target> ToTarget(const v1::PlanToTargetRequest& request);

// A learner has no policy to give or to follow, which is a fault of `field`.
absl::Status NoPolicy(absl::string_view field);

}  // namespace ird::server
