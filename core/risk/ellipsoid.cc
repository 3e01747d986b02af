#include "core/risk/ellipsoid.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "base/status.h"
#include "core/compute/statistics.h"
#include "core/inference/training.h"

namespace ird {
namespace {

// The ellipsoid's radius, as a share of a feature's range, in directions where the rows never vary.
constexpr double kThickness = 0.25;
// The iteration ends once the farthest row's squared radius is within this factor of its limit.
constexpr double kCloseEnough = 1.1;
constexpr int kMostRounds = 14;
constexpr double kMostWork = 1e9;  // Rounds times rows times features squared.
constexpr int kMostFitted = 2048;  // Of more rows, a sample is fitted and then checked against all.
constexpr int kMostAdded = 64;
constexpr int kMostRefits = 4;

}  // namespace

// The weights are those of a D-optimal design, whose ellipsoid is the smallest (Kiefer and
// Wolfowitz 1960), by the multiplicative algorithm (Titterington 1976).
absl::StatusOr<Ellipsoid> Ellipsoid::FitFew(const Matrix& rows, const Vector& ranges, double places,
                                            double least_enlargement, const Context& context) {
  const Matrix scaled = rows * ranges.cwiseInverse().asDiagonal();
  const double rounds = std::min<double>(kMostRounds, kMostWork / rows.size() / rows.cols());
  Vector weights = Vector::Constant(rows.rows(), 1.0 / rows.rows());
  Vector distances = SquaredDistances(scaled, weights);
  const double dimensions = std::round(weights.dot(distances));
  for (int round = 1; round < rounds && distances.maxCoeff() > kCloseEnough * dimensions + 1e-6;
       ++round) {
    IRD_RETURN_IF_ERROR(context.Check());
    weights.array() *= 1 + distances.array();
    weights /= weights.sum();
    distances = SquaredDistances(scaled, weights);
  }

  Ellipsoid ellipsoid;
  ellipsoid.dimensions_ = static_cast<int>(dimensions);
  // A new row is expected this many times as far out as those that the scatter was measured on.
  ellipsoid.sampling_factor_ = std::sqrt(places / std::max(places - dimensions, 1e-9));
  const double enlargement =
      std::min(least_enlargement * ellipsoid.sampling_factor_, kMostEnlargement);
  const Vector centre = scaled.transpose() * weights;
  Matrix shape =
      enlargement * enlargement * distances.maxCoeff() * Scatter(scaled, weights, centre);
  shape.diagonal().array() += kThickness * kThickness;
  ellipsoid.centre_ = centre.cwiseProduct(ranges);
  ellipsoid.whitening_ = ranges.cwiseInverse().asDiagonal() *
                         shape.llt().matrixU().solve(Matrix::Identity(rows.cols(), rows.cols()));
  return ellipsoid;
}

absl::StatusOr<Ellipsoid> Ellipsoid::Fit(const Matrix& rows, double places,
                                         double least_enlargement, const Context& context) {
  Vector low = rows.row(0), high = low;
  for (const auto& row : rows.rowwise()) {
    low = low.cwiseMin(row.transpose());
    high = high.cwiseMax(row.transpose());
  }
  // A feature that never varies is measured against its value.
  const Eigen::ArrayXd sizes = low.cwiseAbs().cwiseMax(high.cwiseAbs());
  const Vector ranges =
      ((high - low).array() > 1e-9 * sizes).select(high - low, (sizes > 0).select(sizes, 1));

  std::vector<int> fitted;
  for (int row = 0; row < rows.rows(); row += rows.rows() / kMostFitted + 1) fitted.push_back(row);
  for (int refit = 0;; ++refit) {
    IRD_ASSIGN_OR_RETURN(Ellipsoid ellipsoid,
                         FitFew(rows(fitted, kAll), ranges, places, least_enlargement, context));
    const Vector radii = ellipsoid.SquaredRadii(rows);
    std::vector<int> strays;
    const double farthest = radii(fitted).maxCoeff();
    for (int row = 0; row < rows.rows(); ++row) {
      if (radii[row] > kCloseEnough * farthest + 1e-9) strays.push_back(row);
    }
    if (strays.empty() || refit == kMostRefits) {
      double reach = std::max(radii.maxCoeff(), 1.0);
      if (AreFewAndNoisy(rows)) {
        // Any new row will lie outside the span of so few rows. Hold some out to measure how far.
        constexpr double kBeyondMedian = 1.8;
        const Eigen::Index held = rows.rows() / 8;
        IRD_ASSIGN_OR_RETURN(const Ellipsoid rest,
                             FitFew(rows.bottomRows(rows.rows() - held), ranges, places - held,
                                    least_enlargement, context));
        reach = std::max(reach, kBeyondMedian * kBeyondMedian *
                                    SpreadOf(rest.SquaredRadii(rows.topRows(held))).median);
      }
      ellipsoid.whitening_ /= std::sqrt(reach);
      return ellipsoid;
    }
    // Add the farthest stray and an even sample of the rest, since neighbouring strays add little.
    fitted.push_back(std::ranges::max(strays, {}, [&](int row) { return radii[row]; }));
    for (size_t i = 0; i < strays.size(); i += strays.size() / kMostAdded + 1)
      fitted.push_back(strays[i]);
  }
}

Vector Ellipsoid::SquaredRadii(const Matrix& rows) const {
  constexpr Eigen::Index kBlock = 512;
  Vector radii(rows.rows());
  for (Eigen::Index first = 0; first < rows.rows(); first += kBlock) {
    const Eigen::Index count = std::min(kBlock, rows.rows() - first);
    radii.segment(first, count) =
        Multiply(rows.middleRows(first, count).rowwise() - centre_.transpose(), whitening_)
            .rowwise()
            .squaredNorm();
  }
  return radii;
}

Vector Ellipsoid::Contributions(const Vector& row) const {
  const Vector offset = row - centre_;
  return offset.cwiseProduct(whitening_ * (whitening_.transpose() * offset));
}

}  // namespace ird
