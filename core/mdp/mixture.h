// Turns a lottery over policies into one policy.
#pragma once

#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "core/compute/context.h"
#include "core/mdp/mdp.h"
#include "core/mdp/policy.h"

namespace ird {

struct WeightedPolicy {
  std::shared_ptr<const DeterministicPolicy> policy;
  double weight = 0;
};

// The Markov policy with the lottery's occupancy of every step, state and action, and so with its
// expected totals. Where the lottery never goes, it follows the heaviest part. Weights sum to 1.
absl::StatusOr<std::shared_ptr<const Policy>> Mix(const Mdp& mdp, std::vector<WeightedPolicy> parts,
                                                  const Context& context);

}  // namespace ird
