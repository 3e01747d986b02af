// The life of a server: from opening its ports to draining its calls.
#pragma once

#include "absl/status/status.h"
#include "server/program/flags.h"

namespace ird::server {

// Serves until SIGTERM or SIGINT. Call it before any thread starts, so that every thread inherits
// the mask that blocks those signals.
absl::Status Serve(const Flags& flags);

// Asks the server that the same flags started whether it is serving.
absl::Status CheckHealth(const Flags& flags);

}  // namespace ird::server
