// The policy whose expected return has the best CVaR over the samples.
#pragma once

#include "absl/status/statusor.h"
#include "core/planning/plan.h"
#include "core/planning/touches.h"

namespace ird {

// Uses column generation (Dantzig and Wolfe 1960). A small linear program weights the samples
// against the policies found so far, and value iteration under those weights finds the next policy
// and bounds the gap. Fills in the plan's policy, objective, gap and occupancy.
absl::StatusOr<Plan> MaximizeTrajectoryCvar(const Mdp& mdp, const RewardModel& model,
                                            const Touches& touches, const Context& context);

}  // namespace ird
