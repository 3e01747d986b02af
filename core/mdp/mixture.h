// Turns a random choice among policies, made once per episode, into a single Markov policy.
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

// The Markov policy that has the mixture's occupancy at every step, state and action, and so the
// same expected totals (Derman and Strauch 1966). In states that the mixture never reaches, it
// follows the part of greatest weight. The weights must sum to 1.
absl::StatusOr<std::shared_ptr<const Policy>> Mix(const Mdp& mdp, std::vector<WeightedPolicy> parts,
                                                  const Context& context);

}  // namespace ird
