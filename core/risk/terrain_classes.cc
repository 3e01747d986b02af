#include "core/risk/terrain_classes.h"

#include <optional>
#include <vector>

#include "core/compute/statistics.h"

namespace ird {
namespace {

// Looks for columns of `amounts`, each scaled to at most 1, that together cover every row. Returns
// each column's share of a cell, or nullopt if no columns do.
std::optional<Vector> Cover(const Matrix& amounts, const Vector& counts) {
  if (amounts.cols() == 0) return std::nullopt;
  const Vector ones = Vector::Ones(amounts.rows());
  const Vector fit = LeastSquares(amounts, ones);
  if ((amounts * fit - ones).isZero(1e-6) && fit.minCoeff() > -1e-6) {
    return (fit.array() > 1e-6).select(fit, 0);
  }

  // Some cells have two classes, or the classes are probabilities whose sum is only about 1.
  const Vector kept = (fit.array() > 0.15 * fit.maxCoeff()).cast<double>();
  const Matrix some = amounts * kept.asDiagonal();
  if ((some.array() == 0 || some.array() == 1).all()) {
    return (some * kept).minCoeff() >= 1 ? std::optional(kept) : std::nullopt;
  }
  const Vector shares = LeastSquares(some, ones).cwiseMax(0);
  const Eigen::ArrayXd covered = amounts * shares;
  const double nearly_whole = ((covered - 1).abs() < 0.2).select(counts, 0).sum() / counts.sum();
  return covered.minCoeff() >= 0.5 && nearly_whole >= 0.8 ? std::optional(shares) : std::nullopt;
}

}  // namespace

Vector FindTerrainClasses(const Matrix& rows, const Vector& counts) {
  Vector shares = Vector::Zero(rows.cols());
  if (rows.rows() == 0) return shares;
  const Vector low = rows.colwise().minCoeff(), high = rows.colwise().maxCoeff();
  // A class is absent somewhere, unless it is the only one.
  for (const bool everywhere : {false, true}) {
    std::vector<int> candidates;
    for (int f = 0; f < rows.cols(); ++f) {
      if (high[f] > 0 && low[f] == (everywhere ? high[f] : 0)) candidates.push_back(f);
    }
    const Vector most = high(candidates);
    const Matrix amounts = rows(kAll, candidates).array().rowwise() / most.transpose().array();
    if (const std::optional<Vector> cover = Cover(amounts, counts)) {
      shares(candidates) = cover->cwiseQuotient(most);
      break;
    }
  }
  return shares;
}

}  // namespace ird
