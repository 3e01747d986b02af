// Policies, from the core to messages.
#pragma once

#include "core/mdp/mdp.h"
#include "core/mdp/policy.h"
#include "ird/v1/plan.pb.h"
#include "server/call.h"

namespace ird::server {

// Call it before computing a policy that the caller asked for: it refuses one that is too large to
// send, as a fault of `include_policy`. `compact` is whether it may be sent as `actions`.
absl::Status CheckPolicySize(const Mdp& mdp, bool compact);

// As `actions` if `compact` and the policy is deterministic, otherwise as probabilities. Checks the
// size of that form.
absl::Status WritePolicy(Call& call, const Mdp& mdp, const Policy& policy, bool compact,
                         v1::Policy& message);

}  // namespace ird::server
