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
  Vector values;                                      // The same from each state, at step 0.
};

struct IterationOptions {
  absl::Span<const double> final_values;  // By state, earned at the horizon; none is 0.
  // Taken off the reward, `cost_weight` times. Neither these nor the final values are discounted.
  const RewardTable* costs = nullptr;
  double cost_weight = 1;
  // Stop once every earlier step would repeat the last. Values are then right to 1e-9 of their
  // size.
  bool settle = false;
};

absl::StatusOr<Optimum> ValueIteration(const Mdp& mdp, const RewardTable& reward,
                                       const Context& context,
                                       const IterationOptions& options = {});

// The same value, without the memory for a policy.
absl::StatusOr<double> OptimalValue(const Mdp& mdp, const RewardTable& reward,
                                    const Context& context, const IterationOptions& options = {});

}  // namespace ird
