// Samples the posterior over true rewards.
#pragma once

#include "absl/status/statusor.h"
#include "core/compute/context.h"
#include "core/inference/prior.h"

namespace ird {

struct Inference {
  RewardSamples samples;
  Diagnostics diagnostics;
};

// Samples until R-hat is under 1.01, the effective sample sizes are 40% of the count asked for, and
// at most 1% of the trajectories diverge. Chains that do not get there within the budget are
// FAILED_PRECONDITION, with advice. One seed gives the same samples on any number of threads.
absl::StatusOr<Inference> Infer(const Evidence& evidence, const InferenceOptions& options,
                                const Context& context, const ProgressCallback& progress = nullptr);

// Returns a square root of the covariance that the weights would have without the picks, by
// Laplace's approximation.
absl::StatusOr<Matrix> SpreadBeforePicks(const Evidence& evidence, const InferenceOptions& options,
                                         const Context& context);

}  // namespace ird
