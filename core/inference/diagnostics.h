// Convergence diagnostics for Markov chains, after Vehtari, Gelman, Simpson, Carpenter and Bürkner,
// "Rank-normalization, folding, and localization" (2021).
#pragma once

#include "core/compute/context.h"
#include "core/inference/options.h"

namespace ird {

// Returns the worst R-hat and the worst effective sample sizes (bulk and 5% tails) over the columns
// of `draws`. Its rows are `chain_count` chains of the same even length, one after another. All
// three are NaN if any draw is not finite or a column never changes.
Diagnostics Diagnose(const Matrix& draws, int chain_count, const Context& context);

}  // namespace ird
