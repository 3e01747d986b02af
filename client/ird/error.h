// What a program can know of a failed call without reading its message.
#pragma once

#include "absl/status/status.h"
#include "ird/v1/error.pb.h"

namespace ird {

// Its reason, the field at fault, a retry delay, and the features and the place of a refusal.
v1::Error ErrorOf(const absl::Status& status);

}  // namespace ird
