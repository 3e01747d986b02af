// Validates the settings that say how a robot's sensor reports are read.
#pragma once

#include "absl/status/status.h"
#include "ird/v1/perception.pb.h"

namespace ird::server {

// Refusals name fields of the message.
absl::Status CheckPerception(const v1::Perception& message);

}  // namespace ird::server
