// The Gaussian prior over true rewards, in the agent's units.
#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "core/inference/options.h"
#include "core/inference/training.h"

namespace ird {

// The distribution of mean + root × a standard normal vector.
struct Gaussian {
  Vector mean;
  Matrix root;
};

// Its columns are a weight for each feature, and then one for each price that a list changes. So a
// new price leaves what older observations said of that feature behind, in a column of their own.
// The root is lower triangular.
struct Prior : Gaussian {
  // By observation, and then at the end: the column that holds each feature's weight.
  std::vector<std::vector<int>> columns;
};

// The caller's independent Gaussians where it gives any, and options.prior_kind for the other
// features. docs/model.md defines both kinds.
absl::StatusOr<Prior> MakePrior(const Evidence& evidence, const InferenceOptions& options);

}  // namespace ird
