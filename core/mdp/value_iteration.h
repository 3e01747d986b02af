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

// `final_values`, by state, are earned where the episode ends; none is 0.
absl::StatusOr<Optimum> ValueIteration(const Mdp& mdp, const RewardTable& reward,
                                       const Context& context,
                                       absl::Span<const double> final_values = {});

// The same value, without the memory for a policy.
absl::StatusOr<double> OptimalValue(const Mdp& mdp, const RewardTable& reward,
                                    const Context& context);

}  // namespace ird
