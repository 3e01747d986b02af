// Plans for the literal robot, which maximises the written reward, to compare with a risk-averse
// plan.
#pragma once

#include <optional>

#include "absl/status/statusor.h"
#include "ird/client.h"

namespace ird::cli {

// Repeats `wary`, a request that names a posterior or a deployment, with the weights of the
// posterior's first written proxy. Returns no plan if none of those weights applies to this world,
// as when the proxy is a table, or if the server rejects them.
absl::StatusOr<std::optional<v1::PlanResponse>> PlanLiterally(const Client& client,
                                                              const v1::PlanRequest& wary,
                                                              const v1::PlanResponse& wary_plan);

}  // namespace ird::cli
