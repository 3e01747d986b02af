#include "core/inference/refit.h"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>

#include "core/compute/statistics.h"

namespace ird {

// With few draws for the dimensions, their covariance is mostly noise. But for a Gaussian the
// gradient is minus the position, so the gradients' covariance has the same noise, and the
// difference of the two is the misfit alone. Its eigenvectors are the directions to refit.
Refit RefitToDraws(const Matrix& positions, const Matrix& gradients) {
  const Eigen::Index size = positions.cols();
  const double draws = positions.rows();
  const Matrix spread = Covariance(positions);
  Refit refit{.mean = positions.colwise().mean()};
  if (draws >= 20 * size) {
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(spread);
    const Vector scales = solver.eigenvalues().cwiseMax(0.01).cwiseSqrt();
    refit.root = solver.eigenvectors() * scales.asDiagonal();
    refit.inverse_root = scales.cwiseInverse().asDiagonal() * solver.eigenvectors().transpose();
    refit.change = std::max(scales.maxCoeff(), 1 / scales.minCoeff());
    return refit;
  }
  const Matrix pull = Covariance(gradients);
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(spread - pull);
  const Matrix axes = solver.eigenvectors().transpose();
  const Vector variances = QuadraticForms(axes, spread), pulls = QuadraticForms(axes, pull);
  const double noise = std::pow(1 + std::sqrt(size / draws), 2);
  Vector scales(size);
  for (Eigen::Index i = 0; i < size; ++i) {
    // At a wall the gradients are large however wide the open side is.
    const double balanced = std::sqrt((variances[i] + 0.01) / (pulls[i] + 0.01));
    scales[i] = std::sqrt(std::max({balanced, variances[i] / noise, 0.01}));
  }
  refit.mean += axes.transpose() *
                (scales.cwiseAbs2().cwiseProduct(axes * gradients.colwise().mean().transpose())) *
                1;
  refit.root = axes.transpose() * scales.asDiagonal();
  refit.inverse_root = scales.cwiseInverse().asDiagonal() * axes;
  refit.change = std::max(scales.maxCoeff(), 1 / scales.minCoeff());
  return refit;
}

}  // namespace ird
