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

// The columns are a weight for each feature, then one for each price that a list sets or changes. A
// new price gets a new column, so older observations of that feature do not bear on it. The root is
// lower triangular.
struct Prior : Gaussian {
  // columns[i][f] holds feature f's weight as of observation i. columns.back() is the newest.
  std::vector<std::vector<int>> columns;
};

// Uses the caller's independent Gaussians for the features that have one, and options.prior_kind
// for the rest. docs/model.md describes the prior.
absl::StatusOr<Prior> MakePrior(const Evidence& evidence, const InferenceOptions& options);

}  // namespace ird
