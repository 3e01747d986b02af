// A first Gaussian fit to the posterior, for the chains to start from.
#pragma once

#include "absl/status/statusor.h"
#include "core/inference/density.h"

namespace ird {

// Finds the mode from `start` by Newton's method, and takes the spread from the curvature there.
absl::StatusOr<Gaussian> FitAtMode(const Density& density, const Gaussian& prior,
                                   const Vector& start, const Context& context);

}  // namespace ird
