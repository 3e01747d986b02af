// A first Gaussian fit to the posterior, for the chains to start from.
#pragma once

#include "absl/status/statusor.h"
#include "core/inference/density.h"

namespace ird {

// Finds the mode from the mean of `start` by Newton's method, among the directions that its root
// spans, and takes the spread from the curvature there. That root should be the prior's.
absl::StatusOr<Gaussian> FitAtMode(const Density& density, const Gaussian& start,
                                   const Context& context);

}  // namespace ird
