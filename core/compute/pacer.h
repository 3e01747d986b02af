// Polls for an interruption often enough to be prompt and seldom enough to cost nothing.
#pragma once

#include <cstdint>

#include "core/compute/context.h"

namespace ird {

class Pacer {
 public:
  // Adds `transitions` to the work done, and checks `context` about once per million transitions.
  absl::Status Check(const Context& context, int64_t transitions) {
    since_check_ += transitions;
    if (since_check_ < 1 << 20) return absl::OkStatus();
    absl::Status status = context.Check();
    if (status.ok()) since_check_ = 0;
    return status;
  }

 private:
  int64_t since_check_ = 0;
};

}  // namespace ird
