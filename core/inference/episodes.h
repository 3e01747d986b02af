// Turns a proxy on a world with episodes into an observation, by running the maximum-entropy agent
// that the designer is taken to have pictured.
#pragma once

#include "absl/status/statusor.h"
#include "core/inference/observation.h"

namespace ird {

absl::StatusOr<Observation> ObserveWritten(const Mdp& mdp, const Proxy& proxy,
                                           const Context& context);

// `rejected` has a row of weights for each proxy that was not picked.
absl::StatusOr<Observation> ObservePick(const Mdp& mdp, const Proxy& proxy, const Matrix& rejected,
                                        const Context& context);

}  // namespace ird
