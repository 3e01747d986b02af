// Conditional value at risk (Rockafellar and Uryasev 2000): the mean of the worst max(1, (1 -
// alpha) n) of n equally likely values. The value on the edge counts in part.
#pragma once

#include "core/compute/matrix.h"

namespace ird {

// The number of samples in the tail, which may be fractional.
double TailSize(Eigen::Index samples, double alpha);

double Cvar(Vector values, double alpha);

// For each row of `rows`, the CVaR over samples i of weights.row(i) · row - offsets[i].
Vector CvarOfRows(const Matrix& rows, const Matrix& weights, const Vector& offsets, double alpha);

}  // namespace ird
