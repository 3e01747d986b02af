// Whether the written proxies can all be about one reward.
#pragma once

#include "absl/status/status.h"
#include "core/inference/training.h"

namespace ird {

// Likelihoods that are added give way to the most lenient proxy, since its agent is the only one to
// cross the ground in dispute. So proxies that differ over fourfold on a cost are refused.
absl::Status CheckAgreement(const Evidence& evidence, const std::vector<std::string>& proxy_names);

}  // namespace ird
