// Laplace's approximation: a first Gaussian fit to the posterior, for the chains to start from.
#pragma once

#include "absl/status/statusor.h"
#include "core/inference/density.h"

namespace ird {

// Finds the mode by Newton's method, and takes the spread from the curvature there. The search
// starts at `start.mean` and stays within the span of `start.root`, which should be the prior's.
absl::StatusOr<Gaussian> FitAtMode(const Density& density, const Gaussian& start,
                                   const Context& context);

}  // namespace ird
