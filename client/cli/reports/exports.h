// Writes posteriors and policies to CSV files and pictures.
#pragma once

#include <string>

#include "absl/status/status.h"
#include "ird/v1/plan.pb.h"
#include "ird/v1/posterior.pb.h"

namespace ird::cli {

// CSV: the features' names, then a row for each sample, chain by chain.
absl::Status SaveSamples(const std::string& file, const v1::RewardSamples& samples);

// CSV: a row for each step, state and action that the policy may take, with its probability.
// `width` is the grid's width, which adds the columns x and y, or 0 for a tabular world.
absl::Status SavePolicy(const std::string& file, const v1::Policy& policy, int width);

// A picture of the weights' intervals.
absl::Status SaveWeights(const std::string& file, const v1::Posterior& posterior);

}  // namespace ird::cli
