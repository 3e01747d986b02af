// Decides whether a designer's picks have settled what some unfamiliar ground is worth.
#pragma once

#include <vector>

#include "core/inference/posterior.h"

namespace ird {

// Ground is settled once fewer than this share of the samples find it far worse than the picks say.
inline constexpr double kMostDoubt = 0.005;

// Returns the samples that find `row`, over the posterior's features, far worse than the median
// does: by most of the deviation that its reward had before the picks. So ground is not settled by
// picks about other ground, nor by picks that bound it on one side only, as "never cross it" does.
std::vector<int> DoubtingSamples(const Posterior& posterior, const Vector& row);

}  // namespace ird
