// The policy whose expected return has the best CVaR over the samples.
#pragma once

#include "absl/status/statusor.h"
#include "core/planning/fence.h"
#include "core/planning/plan.h"

namespace ird {

// By column generation: a small linear program weighs the samples against the policies found so
// far, and value iteration under those weights finds the next policy and bounds the gap. Sample i's
// reward is weights.row(i) · φ - offsets[i] per unit of length. Fills in the policy, the objective,
// the gap and the occupancy.
absl::StatusOr<Plan> MaximizeTrajectoryCvar(const Mdp& mdp, const Matrix& weights,
                                            const Vector& offsets, double alpha, Fence& fence,
                                            const Context& context);

}  // namespace ird
