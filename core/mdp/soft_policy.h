// The maximum-entropy agent's policy.
#pragma once

#include <memory>

#include "absl/status/statusor.h"
#include "core/compute/context.h"
#include "core/mdp/mdp.h"
#include "core/mdp/policy.h"

namespace ird {

// Keeps a double per step and state, and works out the probabilities when asked.
absl::StatusOr<std::shared_ptr<const Policy>> SoftPolicy(const Mdp& mdp, RewardTable reward,
                                                         const Context& context);

}  // namespace ird
