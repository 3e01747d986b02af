// Checks that the written proxies do not contradict each other.
#pragma once

#include "absl/status/status.h"
#include "core/inference/training.h"

namespace ird {

// Refuses proxies that differ over fourfold on a cost. When likelihoods are added the most lenient
// proxy wins, since only its agent crosses the ground in dispute.
absl::Status CheckAgreement(const Evidence& evidence, const std::vector<std::string>& proxy_names);

}  // namespace ird
