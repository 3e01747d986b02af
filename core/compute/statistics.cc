#include "core/compute/statistics.h"

#include <algorithm>
#include <cmath>

namespace ird {

Spread SpreadOf(Vector samples) {
  const auto quantile = [&](double share) {
    const double position = share * (samples.size() - 1);
    const auto below = samples.begin() + static_cast<Eigen::Index>(position);
    std::nth_element(samples.begin(), below, samples.end());
    if (below + 1 == samples.end()) return *below;
    const double above = *std::min_element(below + 1, samples.end());
    return std::lerp(*below, above, position - std::floor(position));
  };
  const double mean = samples.mean();
  return {.mean = mean,
          .stddev = std::sqrt((samples.array() - mean).square().mean()),
          .low = quantile(0.05),
          .median = quantile(0.5),
          .high = quantile(0.95)};
}

Matrix Covariance(const Matrix& samples) {
  const Eigen::RowVectorXd mean = samples.colwise().mean();
  Matrix sum = Matrix::Zero(samples.cols(), samples.cols());
  constexpr Eigen::Index kBlock = 256;  // Rows at a time, to stay in the cache.
  for (Eigen::Index first = 0; first < samples.rows(); first += kBlock) {
    const Matrix centred =
        samples.middleRows(first, std::min(kBlock, samples.rows() - first)).rowwise() - mean;
    sum += Multiply(centred.transpose(), centred);
  }
  return sum / samples.rows();
}

Vector QuadraticForms(const Matrix& rows, const Matrix& form) {
  return Multiply(rows, form).cwiseProduct(rows).rowwise().sum();
}

}  // namespace ird
