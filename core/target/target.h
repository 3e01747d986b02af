// Plans whose expected total meets a target, whatever its variance.
#pragma once

#include <memory>
#include <optional>

#include "absl/status/statusor.h"
#include "core/compute/context.h"
#include "core/mdp/mdp.h"
#include "core/planning/policy.h"
#include "core/target/learner.h"
#include "core/target/outcomes.h"

namespace ird {

// Refusals name fields as the API's PlanToTargetRequest does.
struct Target {
  double total = 0;
  // What doing nothing is: the policy departs from it as seldom as it can. Unset: maximum entropy.
  std::optional<int> default_action;
  std::optional<Learning> learning;  // Set to learn instead of planning exactly.
};

struct TargetPlan {
  // None from a learner, whose actions depend on what it has collected so far.
  std::shared_ptr<const Policy> policy;
  Outcomes outcomes;
  double lowest_total = 0;  // The range of expected totals that policies can reach.
  double highest_total = 0;
};

// A target beyond that range by more than rounding is OUT_OF_RANGE.
absl::StatusOr<TargetPlan> PlanToTarget(const std::shared_ptr<const Mdp>& mdp,
                                        const RewardTable& reward, const Target& target,
                                        const Context& context);

}  // namespace ird
