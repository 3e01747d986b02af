#include "core/compute/statistics.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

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
  return Scatter(samples, Vector::Constant(samples.rows(), 1.0 / samples.rows()),
                 samples.colwise().mean());
}

Matrix Scatter(const Matrix& rows, const Vector& weights, const Vector& centre) {
  Matrix sum = Matrix::Zero(rows.cols(), rows.cols());
  constexpr Eigen::Index kBlock = 256;  // Rows at a time, to stay in the cache.
  for (Eigen::Index first = 0; first < rows.rows(); first += kBlock) {
    const Eigen::Index count = std::min(kBlock, rows.rows() - first);
    const Matrix centred = rows.middleRows(first, count).rowwise() - centre.transpose();
    sum += Multiply(centred.transpose() * weights.segment(first, count).asDiagonal(), centred);
  }
  return sum;
}

Vector QuadraticForms(const Matrix& rows, const Matrix& form) {
  return Multiply(rows, form).cwiseProduct(rows).rowwise().sum();
}

double WeightedQuantile(const Vector& values, const Vector& weights, double share) {
  std::vector<std::pair<double, double>> entries;
  for (Eigen::Index i = 0; i < values.size(); ++i) {
    if (weights[i] > 0) entries.emplace_back(values[i], weights[i]);
  }
  double left = share * weights.sum();
  auto first = entries.begin(), last = entries.end();
  while (last - first > 1) {
    const auto middle = first + (last - first) / 2;
    std::nth_element(first, middle, last);
    double below = 0;
    for (auto entry = first; entry != middle; ++entry) below += entry->second;
    if (below >= left) {
      last = middle;
    } else {
      left -= below;
      first = middle;
    }
  }
  return first->first;
}

Vector LeastSquares(const Matrix& rows, const Vector& targets) {
  Matrix gram = Scatter(rows, Vector::Ones(rows.rows()), Vector::Zero(rows.cols()));
  // A slight ridge makes collinear columns solvable, and the second pass removes its bias.
  const Vector units = gram.diagonal().cwiseSqrt().cwiseMax(1e-100).cwiseInverse();
  gram = units.asDiagonal() * gram * units.asDiagonal();
  gram.diagonal().array() += 1e-9;
  const Eigen::LLT<Matrix> solver(gram);
  Vector solution = Vector::Zero(rows.cols());
  for (int pass = 0; pass < 2; ++pass) {
    const Vector slope = rows.transpose() * (targets - rows * solution);
    solution += units.cwiseProduct(solver.solve(units.cwiseProduct(slope)));
  }
  return solution;
}

Matrix NullSpace(const Matrix& scatter) {
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(scatter);
  const double floor = 1e-10 * std::max(solver.eigenvalues().maxCoeff(), 1e-10);
  return solver.eigenvectors().leftCols((solver.eigenvalues().array() <= floor).count());
}

Vector SquaredDistances(const Matrix& rows, const Vector& weights) {
  const Vector centre = rows.transpose() * weights;
  Matrix scatter = Scatter(rows, weights, centre);
  scatter.diagonal().array() += 1e-9;
  const Matrix whitening =
      scatter.llt().matrixU().solve(Matrix::Identity(rows.cols(), rows.cols()));
  return Multiply(rows.rowwise() - centre.transpose(), whitening).rowwise().squaredNorm();
}

}  // namespace ird
