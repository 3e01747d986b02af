// The best policy for a known reward.
#pragma once

#include <memory>

#include "absl/status/statusor.h"
#include "core/compute/context.h"
#include "core/mdp/mdp.h"
#include "core/mdp/policy.h"

namespace ird {

struct Optimum {
  std::shared_ptr<const DeterministicPolicy> policy;  // Ties go to the first action.
  double value = 0;                                   // Its expected return.
  Vector values;                                      // The return from each state at step 0.
};

struct IterationOptions {
  absl::Span<const double> final_values;  // Earned at the horizon, by state. Empty means 0.
  // `cost_weight` × `costs` is subtracted from the reward. Neither the costs nor the final values
  // are discounted.
  const RewardTable* costs = nullptr;
  double cost_weight = 1;
  // Stop early once all earlier steps would repeat the last one computed, and extrapolate. Values
  // then have a relative error of about 1e-8.
  bool settle = false;
};

absl::StatusOr<Optimum> ValueIteration(const Mdp& mdp, const RewardTable& reward,
                                       const Context& context,
                                       const IterationOptions& options = {});

// The same value, without the memory for a policy.
absl::StatusOr<double> OptimalValue(const Mdp& mdp, const RewardTable& reward,
                                    const Context& context, const IterationOptions& options = {});

}  // namespace ird
