#include "core/inference/laplace.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "base/status.h"

namespace ird {
namespace {

// Newton's method with a finite-difference Hessian. Each round works in the coordinates in which
// the previous fit is a standard normal, so that one difference step suits weights whose spreads
// differ a millionfold.
class Newton {
 public:
  Newton(const Density& density, const Gaussian& start, const Context& context)
      : context_(context),
        fit_(start),
        densities_(std::min<size_t>(context.threads(), PadToLanes(start.root.cols()) / kLanes),
                   density) {
    LaneMatrix gradient;
    log_density_ = densities_[0].Evaluate(start.mean.replicate<1, kLanes>(), context, gradient)[0];
    gradient_ = gradient.col(0);
  }

  const Gaussian& fit() const { return fit_; }

  // Refits the spread to the curvature at the current mean. Returns false if that is not finite.
  bool Rescale(double step) {
    const Matrix transposed = fit_.root.transpose();
    Matrix curvature = Multiply(transposed, GradientDifferences(step));
    curvature = (0.5 * (curvature + curvature.transpose())).eval();
    // The likelihood may not be concave here, if only through rounding. Add multiples of the
    // prior's precision until the curvature is at least half of that precision.
    const Matrix prior = Multiply(transposed, Multiply(densities_[0].prior_precision(), fit_.root));
    if (!curvature.allFinite() || !prior.allFinite()) return false;
    for (double damping = 0; damping < 1e100; damping = 4 * damping + 1) {
      if ((curvature + (damping - 0.5) * prior).llt().info() != Eigen::Success) continue;
      fit_.root = (curvature + damping * prior).llt().matrixL().solve(transposed).transpose();
      return true;
    }
    return false;
  }

  // The log density that a full step would gain if the fit were exact.
  double PredictedGain() const { return 0.5 * (fit_.root.transpose() * gradient_).squaredNorm(); }

  // A line search: tries a step length in each lane, then shorter ones until the log density rises.
  // Returns the rise.
  double Step() {
    const Vector direction = fit_.root * (fit_.root.transpose() * gradient_);
    LaneValues lengths(2, 1, 0.7, 0.4, 0.2, 0.1, 0.03, 0.01);
    LaneMatrix gradients;
    for (int attempt = 0; attempt < 5; ++attempt, lengths *= 0.002) {
      const LaneMatrix points = (direction * lengths.matrix()).colwise() + fit_.mean;
      const LaneValues values = densities_[0].Evaluate(points, context_, gradients);
      Eigen::Index best = 0;
      const double gain =
          values.isFinite().select(values, -HUGE_VAL).maxCoeff(&best) - log_density_;
      if (gain > 0) {
        fit_.mean = points.col(best);
        gradient_ = gradients.col(best);
        log_density_ = values[best];
        return gain;
      }
    }
    return 0;
  }

 private:
  // Minus the change in the gradient along each column of the root.
  Matrix GradientDifferences(double step) {
    const int size = static_cast<int>(fit_.root.cols()),
              shares = static_cast<int>(densities_.size());
    Matrix differences(fit_.root.rows(), size);
    context_.ParallelFor(shares, [&](int share) {
      LaneMatrix gradients;
      for (int first = share * kLanes; first < size; first += shares * kLanes) {
        const int width = std::min(kLanes, size - first);
        LaneMatrix points = fit_.mean.replicate<1, kLanes>();
        points.leftCols(width) += step * fit_.root.middleCols(first, width);
        densities_[share].Evaluate(points, context_, gradients);
        differences.middleCols(first, width) =
            (gradients.leftCols(width).colwise() - gradient_) / -step;
      }
    });
    return differences;
  }

  const Context& context_;
  Gaussian fit_;
  std::vector<Density> densities_;
  Vector gradient_;
  double log_density_;
};

}  // namespace

absl::StatusOr<Gaussian> FitAtMode(const Density& density, const Gaussian& start,
                                   const Context& context) {
  constexpr int kMostRounds = 60;
  constexpr double kCloseEnough = 0.05;  // In log density. Warm-up does the rest.
  Newton newton(density, start, context);
  for (int round = 0; round < kMostRounds; ++round) {
    const bool finite = newton.Rescale(round == 0 ? 1e-7 : 1e-3);
    IRD_RETURN_IF_ERROR(context.Check());
    if (!finite) {
      return Because("NOT_CONVERGED", absl::FailedPreconditionError(
                                          "the posterior's density is not a finite number: bring "
                                          "the features, the weights and the "
                                          "prior nearer to 1"));
    }
    const bool moved = newton.PredictedGain() > kCloseEnough && newton.Step() > kCloseEnough / 10;
    if (!moved && round > 0) break;
  }
  return newton.fit();
}

}  // namespace ird
