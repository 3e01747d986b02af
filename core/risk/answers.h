// When a designer's picks have settled what some unfamiliar ground is worth.
#pragma once

#include <vector>

#include "core/inference/posterior.h"

namespace ird {

// Ground is settled once fewer than this share of the samples find it far worse than the picks say.
inline constexpr double kMostDoubt = 0.005;

// Those samples, for a row over the posterior's features. "Far worse" is below the median by most
// of the deviation that the row's reward had before the picks. So picks that were not about this
// ground do not settle it, and nor do those that bound it from one side, as "never cross it" does.
std::vector<int> DoubtingSamples(const Posterior& posterior, const Vector& row);

}  // namespace ird
