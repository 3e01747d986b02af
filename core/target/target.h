// Plans whose expected total meets a target, whatever its variance.
#pragma once

#include <memory>
#include <optional>

#include "absl/status/statusor.h"
#include "core/compute/context.h"
#include "core/mdp/mdp.h"
#include "core/mdp/policy.h"
#include "core/planning/plan.h"
#include "core/target/learner.h"

namespace ird {

// Refusals name fields as the API's PlanToTargetRequest does.
struct Target {
  double total = 0;
  // The action that means doing nothing, from which the policy departs as seldom as it can. If
  // unset, the policy has maximum entropy.
  std::optional<int> default_action;
  std::optional<Learning> learning;  // Set to learn instead of planning exactly.
};

struct TargetPlan {
  // Null for a learner, whose actions depend on what it has collected so far.
  std::shared_ptr<const Policy> policy;
  Outcomes outcomes;
  double expected_total = 0;
  double lowest_total = 0;  // The range of expected totals that policies can reach.
  double highest_total = 0;

  // Set only when planning under a posterior.
  std::optional<Spread> posterior_total;
  std::optional<FenceReport> fence;
  std::vector<uint8_t> unfamiliar;  // By kind.
};

// A target beyond the reachable range by more than rounding is OUT_OF_RANGE.
absl::StatusOr<TargetPlan> PlanToTarget(const Mdp& mdp, RewardTable reward, const Target& target,
                                        const Context& context);

// A target counts the posterior's mean reward, at its written level. So this overrides the alpha
// and baseline of `risk`, and keeps its fence settings.
Risk RiskOfTarget(Risk risk);

// Meets the target with a policy that respects the fence. Make `model` with RiskOfTarget.
absl::StatusOr<TargetPlan> PlanToTarget(const Mdp& mdp, const RewardModel& model,
                                        const Target& target, const Context& context);

}  // namespace ird
