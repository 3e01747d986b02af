// Posteriors and policies as files.
#pragma once

#include <string>

#include "absl/status/status.h"
#include "ird/v1/plan.pb.h"
#include "ird/v1/posterior.pb.h"

namespace ird::cli {

// CSV: the features' names, then a row for each sample, chain by chain.
absl::Status SaveSamples(const std::string& file, const v1::RewardSamples& samples);

// CSV: a row for each step, state and action that the policy may take, with its probability.
// `width` is that of the grid, whose cells then get x and y, or 0.
absl::Status SavePolicy(const std::string& file, const v1::Policy& policy, int width);

// A picture of the weights' intervals.
absl::Status SaveWeights(const std::string& file, const v1::Posterior& posterior);

}  // namespace ird::cli
