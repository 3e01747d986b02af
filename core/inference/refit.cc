#include "core/inference/refit.h"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>

#include "core/compute/statistics.h"

namespace ird {

// With few draws per dimension, the positions' covariance is mostly noise. But under an exact fit
// the gradient is minus the position, so the gradients' covariance has the same noise, and the
// difference between the two shows the misfit alone. Its eigenvectors are the axes to rescale.
Refit RefitToDraws(const Matrix& positions, const Matrix& gradients) {
  // Keeps an axis from collapsing where the chains hardly moved.
  constexpr double kLeastVariance = 0.01;
  // An axis is Gaussian only if the squared correlation of position and gradient is above this.
  constexpr double kLinear = 0.85;
  const Matrix spread = Covariance(positions), pull = Covariance(gradients);
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(spread - pull);
  const Matrix axes = solver.eigenvectors().transpose();
  const Eigen::ArrayXd spreads = QuadraticForms(axes, spread), pulls = QuadraticForms(axes, pull);
  const Eigen::ArrayXd covariances =
      0.5 * (QuadraticForms(axes, Covariance(positions + gradients)).array() - spreads - pulls);

  // For a Gaussian, the variance is sqrt(spread / pull). Near a wall the gradients say nothing
  // about the flat side, so keep that estimate within the sampling noise of the spread (the edge of
  // the spectrum in Marchenko and Pastur 1967). An axis that too few draws left unexplored has no
  // spread, and keeps its scale.
  const double noise = std::pow(1 + std::sqrt(1.0 * positions.cols() / positions.rows()), 2);
  const Vector variances = ((spreads + kLeastVariance) / (pulls + kLeastVariance))
                               .sqrt()
                               .max(spreads / noise)
                               .min((spreads * noise * noise).max(1))
                               .max(kLeastVariance);
  const Vector scales = variances.cwiseSqrt();
  // If the chains never met a wall, its flat side looks linear too, but with the prior's much
  // weaker pull. The second test rules that out.
  const Eigen::ArrayX<bool> gaussian =
      covariances.square() > kLinear * spreads * pulls && pulls * variances.array() * noise > 0.5;
  // Along Gaussian axes the mean gradient, whose expectation is 0, is a control variate that
  // cancels the noise in the mean position.
  const Vector slope = gaussian.select(axes * gradients.colwise().mean().transpose(), 0);
  return {.mean = positions.colwise().mean().transpose() +
                  axes.transpose() * variances.cwiseProduct(slope),
          .root = axes.transpose() * scales.asDiagonal(),
          .inverse_root = scales.cwiseInverse().asDiagonal() * axes,
          .gaussian = gaussian,
          .change = std::max(scales.maxCoeff(), 1 / scales.minCoeff())};
}

}  // namespace ird
