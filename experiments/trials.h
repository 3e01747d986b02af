// Runs an experiment's independent trials against a server.
#pragma once

#include <cstdint>
#include <functional>
#include <random>
#include <string>

#include "absl/status/status.h"
#include "client/cli/shell/flags.h"

namespace ird::cli {

using Engine = std::mt19937_64;

// One stream per (seed, trial), so that neither threads nor other trials change a result.
Engine EngineFor(int64_t seed, int trial);

// Calls run(0) to run(count - 1), several at a time, under a progress bar. Stops at the first
// error.
absl::Status RunTrials(int count, const std::string& label,
                       const std::function<absl::Status(int)>& run);

// An option that takes a whole number from `least` to `most`. The help gains its default.
Flag AddCount(Flags& flags, const std::string& usage, int* count, int least, int most,
              const std::string& help);

}  // namespace ird::cli
