#include "core/inference/refit.h"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>

#include "core/compute/statistics.h"

namespace ird {

// With few draws for the dimensions, their covariance is mostly noise. But under an exact fit the
// gradient is minus the position, so the gradients' covariance has the same noise, and the
// difference of the two is the misfit alone. Its eigenvectors are the directions to rescale.
Refit RefitToDraws(const Matrix& positions, const Matrix& gradients) {
  constexpr double kLeastVariance = 0.01;  // So that chains which hardly moved collapse nothing.
  const Matrix spread = Covariance(positions), pull = Covariance(gradients);
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(spread - pull);
  const Matrix axes = solver.eigenvectors().transpose();
  const Eigen::ArrayXd spreads = QuadraticForms(axes, spread).array() + kLeastVariance;
  const Eigen::ArrayXd pulls = QuadraticForms(axes, pull).array() + kLeastVariance;
  // For a Gaussian the root of their ratio is the variance. At a wall the gradients are large
  // however wide the open side is, so keep the spread that noise cannot explain (Marchenko and
  // Pastur's edge).
  const double noise = std::pow(1 + std::sqrt(1.0 * positions.cols() / positions.rows()), 2);
  const Vector variances = (spreads / pulls).sqrt().max(spreads / noise).max(kLeastVariance);
  const Vector scales = variances.cwiseSqrt();
  // The mean gradient, which should be 0, cancels the noise of the mean position in the same way.
  const Vector slope = axes * gradients.colwise().mean().transpose();
  return {.mean = positions.colwise().mean().transpose() +
                  axes.transpose() * variances.cwiseProduct(slope),
          .root = axes.transpose() * scales.asDiagonal(),
          .inverse_root = scales.cwiseInverse().asDiagonal() * axes,
          .change = std::max(scales.maxCoeff(), 1 / scales.minCoeff())};
}

}  // namespace ird
