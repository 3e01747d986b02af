// How a robot's reports are to be read, between messages and the core.
#pragma once

#include "absl/status/status.h"
#include "ird/v1/perception.pb.h"

namespace ird::server {

// Refusals name fields of the message.
absl::Status CheckPerception(const v1::Perception& message);

}  // namespace ird::server
