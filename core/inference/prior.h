// The Gaussian prior over true rewards.
#pragma once

#include <optional>
#include <string>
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

// The caller's independent Gaussians where it gives any, and the default for the other features.
absl::StatusOr<Gaussian> MakePrior(const std::vector<std::string>& names,
                                   const std::optional<Training>& training,
                                   const InferenceOptions& options);

}  // namespace ird
