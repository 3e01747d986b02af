// Policies, from the core to messages.
#pragma once

#include "core/mdp/mdp.h"
#include "core/mdp/policy.h"
#include "ird/v1/plan.pb.h"
#include "server/call.h"

namespace ird::server {

// Refuses a policy that would be too large to send, naming `include_policy`. Call it before
// computing the policy. `compact` is whether the policy may be sent as `actions`.
absl::Status CheckPolicySize(const Mdp& mdp, bool compact);

// Writes `actions` if `compact` is set and the policy is deterministic, and otherwise
// probabilities. Fails if that form is too large.
absl::Status WritePolicy(Call& call, const Mdp& mdp, const Policy& policy, bool compact,
                         v1::Policy& message);

}  // namespace ird::server
