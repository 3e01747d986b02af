// Structured details of a failed call, so that programs need not parse its message.
#pragma once

#include "absl/status/status.h"
#include "ird/v1/error.pb.h"

namespace ird {

// The error's reason and, where they apply, the field at fault, a retry delay, and the features and
// the place that caused a refusal.
v1::Error ErrorOf(const absl::Status& status);

}  // namespace ird
