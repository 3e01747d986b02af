// Whether Markov chains can be trusted, after Vehtari, Gelman, Simpson, Carpenter and Bürkner,
// "Rank-normalization, folding, and localization" (2021).
#pragma once

#include "core/compute/context.h"
#include "core/inference/options.h"

namespace ird {

// The worst R-hat and effective sample sizes, of the bulk and of the 5% tails, among the columns of
// `draws`, whose rows are `chain_count` chains of the same even length, one after another. They are
// NaN if any draw is not finite or a column never changes.
Diagnostics Diagnose(const Matrix& draws, int chain_count, const Context& context);

}  // namespace ird
