// Converts an absl::Status to the structured error details that clients read.
#pragma once

#include <string>

#include "absl/status/status.h"
#include "core/mdp/grid.h"
#include "ird/v1/error.pb.h"

namespace ird::server {

// Attaches the cell that the error is about.
absl::Status At(absl::Status status, const Grid& grid, int state);

// The message is shortened to fit a call's trailers.
v1::Error ToError(const absl::Status& status);

// The serialised google.rpc.Status.
std::string ErrorDetails(absl::StatusCode code, v1::Error error);

}  // namespace ird::server
