// The maximum-entropy agent's policy.
#pragma once

#include <memory>

#include "absl/status/statusor.h"
#include "core/compute/context.h"
#include "core/mdp/mdp.h"
#include "core/planning/policy.h"

namespace ird {

// Keeps a double per step and state, and works out the probabilities when asked.
absl::StatusOr<std::shared_ptr<const Policy>> SoftPolicy(const std::shared_ptr<const Mdp>& mdp,
                                                         RewardTable reward,
                                                         const Context& context);

}  // namespace ird
