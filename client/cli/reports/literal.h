// The robot that takes the designer at their word, to show beside the one that does not.
#pragma once

#include <optional>

#include "absl/status/statusor.h"
#include "ird/client.h"

namespace ird::cli {

// Repeats a request that names a posterior, with the weights of its first written proxy. There is
// no plan where that proxy is a table, which means nothing in another world.
absl::StatusOr<std::optional<v1::PlanResponse>> PlanLiterally(const Client& client,
                                                              const v1::PlanRequest& wary,
                                                              const v1::PlanResponse& wary_plan);

}  // namespace ird::cli
