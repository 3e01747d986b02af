// Conditional value at risk: the mean of the worst max(1, (1 - alpha) n) of n equally likely
// values, where the one on the edge counts in part.
#pragma once

#include "core/compute/matrix.h"

namespace ird {

// How many of the samples that mean is over.
double TailSize(Eigen::Index samples, double alpha);

double Cvar(Vector values, double alpha);

// For each row of `rows`, the CVaR over samples i of weights.row(i) · row - offsets[i].
Vector CvarOfRows(const Matrix& rows, const Matrix& weights, const Vector& offsets, double alpha);

}  // namespace ird
