// Zones, between messages and the core.
#pragma once

#include "absl/status/status.h"
#include "core/mdp/zones.h"
#include "ird/v1/deployment.pb.h"

namespace ird::server {

// Checks all of a zone but its id. Refusals name fields of the message.
absl::Status CheckZone(const World& world, const v1::Zone& message);

Zone ToZone(const v1::Zone& message);

}  // namespace ird::server
