// Samples the posterior over true rewards.
#pragma once

#include "absl/status/statusor.h"
#include "core/compute/context.h"
#include "core/inference/observation.h"
#include "core/inference/options.h"

namespace ird {

struct Inference {
  RewardSamples samples;
  Diagnostics diagnostics;
};

// Samples until R-hat is under 1.01 and the effective sample size is 40% of the count asked for.
// Chains that do not get there within the budget are FAILED_PRECONDITION, with advice. One seed
// gives the same samples on any number of threads.
absl::StatusOr<Inference> Infer(const Observations& observations, const InferenceOptions& options,
                                const Context& context, const ProgressCallback& progress = nullptr);

}  // namespace ird
