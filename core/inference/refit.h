// Improves the Gaussian fit that the chains move in, from draws made in it.
#pragma once

#include "core/compute/matrix.h"

namespace ird {

// In the old fit's coordinates, the new one is the distribution of mean + root × a standard normal.
struct Refit {
  Vector mean;
  Matrix root;
  Matrix inverse_root;
  Eigen::ArrayX<bool>
      gaussian;       // The new axes along which the gradient was linear in the position.
  double change = 1;  // The largest factor by which a direction was stretched or shrunk.
};

// `positions` and the log density's `gradients` there are draw by coordinate.
Refit RefitToDraws(const Matrix& positions, const Matrix& gradients);

}  // namespace ird
