// The policy that meets a target with the fewest expected departures from a default action.
#pragma once

#include <memory>

#include "absl/status/statusor.h"
#include "core/compute/context.h"
#include "core/mdp/mdp.h"
#include "core/mdp/policy.h"
#include "core/target/range.h"

namespace ird {

// `target` must lie within `range`. The result is a mixture of at most two deterministic policies.
absl::StatusOr<std::shared_ptr<const Policy>> FewestDepartures(const Mdp& mdp,
                                                               const Quantity& quantity,
                                                               const TotalRange& range,
                                                               double target, int default_action,
                                                               const Context& context);

}  // namespace ird
