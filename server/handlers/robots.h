// The RPCs that tell an operator what a deployment's robots are doing and have met.
#pragma once

#include <vector>

#include "ird/v1/fleet.pb.h"
#include "server/planners/setting.h"

namespace ird::server {

// The deployment's encounters, the latest first, each with its state under `setting`.
absl::StatusOr<std::vector<v1::Encounter>> JudgeEncounters(Call& call,
                                                           const std::string& deployment,
                                                           const Setting& setting);

absl::Status HandleListEncounters(Call& call, const v1::ListEncountersRequest& request,
                                  v1::ListEncountersResponse& response);
absl::Status HandleListRobots(Call& call, const v1::ListRobotsRequest& request,
                              v1::ListRobotsResponse& response);

}  // namespace ird::server
