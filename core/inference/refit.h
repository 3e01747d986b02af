// Improves the Gaussian fit that the chains move in, from draws made in it.
#pragma once

#include "core/compute/matrix.h"

namespace ird {

// In the old fit's coordinates, the new one is the distribution of mean + root × a standard normal.
struct Refit {
  Vector mean;
  Matrix root;
  Matrix inverse_root;
  // The new axes along which the gradient was linear in the position.
  Eigen::ArrayX<bool> gaussian;
  double change = 1;  // The largest factor by which a direction was stretched or shrunk.
};

// `positions` and the log density's `gradients` each have a row per draw.
Refit RefitToDraws(const Matrix& positions, const Matrix& gradients);

}  // namespace ird
