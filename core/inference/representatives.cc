#include "core/inference/representatives.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <map>
#include <queue>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "core/compute/statistics.h"

namespace ird {
namespace {

constexpr int kSampleSize = 4096;
constexpr size_t kMostPatterns = 1024;
constexpr size_t kOutliers = 256;

// Among the rows with each pattern of nonzero features, adds those with the least and the most of
// each feature.
void AddExtremes(const Matrix& rows, const std::vector<int>& counted,
                 std::map<int, double>& chosen) {
  // By pattern: the rows with each feature's least and most.
  absl::flat_hash_map<uint64_t, std::vector<int>> extremes;
  for (const int row : counted) {
    uint64_t pattern = 0;
    for (const double value : rows.row(row)) pattern = 3 * pattern + static_cast<int>(value != 0);
    if (extremes.size() >= kMostPatterns && !extremes.contains(pattern)) pattern = 0;
    std::vector<int>& best = extremes.try_emplace(pattern, 2 * rows.cols(), row).first->second;
    for (Eigen::Index f = 0; f < rows.cols(); ++f) {
      if (rows(row, f) < rows(best[2 * f], f)) best[2 * f] = row;
      if (rows(row, f) > rows(best[2 * f + 1], f)) best[2 * f + 1] = row;
    }
  }
  for (const auto& [pattern, best] : extremes) {
    for (const int row : best) chosen.try_emplace(row, 0);
  }
}

// Adds the rows that are farthest from the chosen ones by Mahalanobis distance. A row that breaks a
// linear relation among the features is farthest of all.
void AddOutliers(const Matrix& rows, const Vector& counts, std::map<int, double>& chosen) {
  Matrix sample(chosen.size(), rows.cols());
  for (Eigen::Index i = 0; const auto& [row, count] : chosen) sample.row(i++) = rows.row(row);
  const Eigen::RowVectorXd centre = sample.colwise().mean();
  Matrix scatter = Covariance(sample);
  scatter.diagonal() = (1 + 1e-9) * scatter.diagonal().array() + 1e-200;
  const Matrix whitening =
      scatter.llt().matrixU().solve(Matrix::Identity(rows.cols(), rows.cols()));
  std::priority_queue<std::pair<double, int>, std::vector<std::pair<double, int>>, std::greater<>>
      farthest;
  constexpr Eigen::Index kBlock = 512;
  for (Eigen::Index first = 0; first < rows.rows(); first += kBlock) {
    const Vector distances =
        Multiply(rows.middleRows(first, std::min(kBlock, rows.rows() - first)).rowwise() - centre,
                 whitening)
            .rowwise()
            .squaredNorm();
    for (int i = 0; i < distances.size(); ++i) {
      if (counts[first + i] == 0 ||
          (farthest.size() == kOutliers && distances[i] <= farthest.top().first))
        continue;
      farthest.emplace(distances[i], first + i);
      if (farthest.size() > kOutliers) farthest.pop();
    }
  }
  for (; !farthest.empty(); farthest.pop()) chosen.try_emplace(farthest.top().second, 0);
}

}  // namespace

Representatives ChooseRepresentatives(const Matrix& rows, const Vector& counts) {
  std::vector<int> counted;
  for (int row = 0; row < rows.rows(); ++row) {
    if (counts[row] > 0) counted.push_back(row);
  }
  if (counted.size() <= kSampleSize) return {counted, counts(counted)};

  // Systematic sampling over places, so that each row is drawn in proportion to its count.
  std::map<int, double> chosen;
  const double share = counts.sum() / kSampleSize;
  double left = share / 2;
  for (const int row : counted) {
    for (left -= counts[row]; left < 0; left += share) chosen[row] += share;
  }
  AddExtremes(rows, counted, chosen);
  AddOutliers(rows, counts, chosen);
  Representatives some{.counts = Vector(chosen.size())};
  for (const auto& [row, count] : chosen) {
    some.counts[std::ssize(some.rows)] = std::max(count, 1.0);
    some.rows.push_back(row);
  }
  return some;
}

}  // namespace ird
