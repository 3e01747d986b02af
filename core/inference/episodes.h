// Observations of a world with episodes: what the agent that the designer pictured does there.
#pragma once

#include "absl/status/statusor.h"
#include "core/inference/observation.h"

namespace ird {

absl::StatusOr<Observation> ObserveWritten(const Mdp& mdp, const Proxy& proxy,
                                           const Context& context);

// `rejected` is proxy by feature.
absl::StatusOr<Observation> ObservePick(const Mdp& mdp, const Proxy& proxy, const Matrix& rejected,
                                        const Context& context);

}  // namespace ird
