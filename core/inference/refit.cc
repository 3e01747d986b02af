#include "core/inference/refit.h"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>

#include "core/compute/statistics.h"

namespace ird {

// With few draws for the dimensions, their covariance is mostly noise. But under an exact fit the
// gradient is minus the position, so the gradients' covariance has the same noise, and the
// difference of the two is the misfit alone. Its eigenvectors are the axes to rescale.
Refit RefitToDraws(const Matrix& positions, const Matrix& gradients) {
  constexpr double kLeastVariance = 0.01;  // So that chains which hardly moved collapse nothing.
  constexpr double kLinear = 0.85;         // The squared correlation of position and gradient.
  const Matrix spread = Covariance(positions), pull = Covariance(gradients);
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(spread - pull);
  const Matrix axes = solver.eigenvectors().transpose();
  const Eigen::ArrayXd spreads = QuadraticForms(axes, spread), pulls = QuadraticForms(axes, pull);
  const Eigen::ArrayXd covariances =
      0.5 * (QuadraticForms(axes, Covariance(positions + gradients)).array() - spreads - pulls);

  // For a Gaussian the root of spread over pull is the variance. At a wall the pull says nothing of
  // the open side, so stay within the noise of the spread (Marchenko and Pastur's edge). An axis
  // that too few draws left unexplored has no spread, and keeps its scale.
  const double noise = std::pow(1 + std::sqrt(1.0 * positions.cols() / positions.rows()), 2);
  const Vector variances = ((spreads + kLeastVariance) / (pulls + kLeastVariance))
                               .sqrt()
                               .max(spreads / noise)
                               .min((spreads * noise * noise).max(1))
                               .max(kLeastVariance);
  const Vector scales = variances.cwiseSqrt();
  // An open side whose wall was not met is linear too, with the prior's much weaker pull.
  const Eigen::ArrayX<bool> gaussian =
      covariances.square() > kLinear * spreads * pulls && pulls * variances.array() * noise > 0.5;
  // There the mean gradient, which should be 0, cancels the noise of the mean position.
  const Vector slope = gaussian.select(axes * gradients.colwise().mean().transpose(), 0);
  return {.mean = positions.colwise().mean().transpose() +
                  axes.transpose() * variances.cwiseProduct(slope),
          .root = axes.transpose() * scales.asDiagonal(),
          .inverse_root = scales.cwiseInverse().asDiagonal() * axes,
          .gaussian = gaussian,
          .change = std::max(scales.maxCoeff(), 1 / scales.minCoeff())};
}

}  // namespace ird
