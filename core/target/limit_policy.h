// The limit of the maximum-entropy policy for λ × reward as λ grows.
#pragma once

#include <memory>

#include "absl/status/statusor.h"
#include "core/compute/context.h"
#include "core/mdp/mdp.h"
#include "core/mdp/policy.h"

namespace ird {

// Of all the policies that are best for `reward`, the one with the most entropy.
absl::StatusOr<std::shared_ptr<const Policy>> LimitPolicy(const Mdp& mdp, RewardTable reward,
                                                          const Context& context);

}  // namespace ird
