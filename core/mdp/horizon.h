// Validates a horizon and a discount, and chooses a horizon for a world that gives none.
#pragma once

#include "absl/status/statusor.h"
#include "core/compute/context.h"
#include "core/mdp/mdp.h"

namespace ird {

// Refusals name the field `horizon` or `discount`.
absl::Status CheckDuration(int horizon, double discount);

// If the horizon of `mdp` is 0, gives it one that is long enough to stand for no limit: see
// "Episodes" in docs/model.md.
absl::StatusOr<Mdp> WithDefaultHorizon(Mdp mdp, const Context& context);

}  // namespace ird
