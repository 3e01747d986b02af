// The policy of a maximum-causal-entropy agent (Ziebart, Bagnell and Dey 2010), by soft value
// iteration.
#pragma once

#include <memory>

#include "absl/status/statusor.h"
#include "core/compute/context.h"
#include "core/mdp/mdp.h"
#include "core/mdp/policy.h"

namespace ird {

// The policy stores one value per step and state, and computes probabilities on demand.
absl::StatusOr<std::shared_ptr<const Policy>> SoftPolicy(const Mdp& mdp, RewardTable reward,
                                                         const Context& context);

}  // namespace ird
