// The core's dense vector and matrix types, and their products.
#pragma once

#include <Eigen/Core>

namespace ird {

using Vector = Eigen::VectorXd;
inline const auto kAll = Eigen::indexing::all;  // This spelling works in Eigen 3 and 5.

using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

// The kernels work on this many problems at once, one in each SIMD lane. It is the same on every
// processor, so that a seed means the same chains everywhere.
inline constexpr int kLanes = 8;

inline constexpr size_t PadToLanes(size_t size) { return (size + kLanes - 1) / kLanes * kLanes; }

// A column per problem.
using LaneMatrix = Eigen::Matrix<double, Eigen::Dynamic, kLanes, Eigen::RowMajor>;
using LaneValues = Eigen::Array<double, 1, kLanes>;

// The dot product of each pair of columns.
inline LaneValues LaneDots(const LaneMatrix& a, const LaneMatrix& b) {
  LaneValues sums = LaneValues::Zero();
  for (Eigen::Index i = 0; i < a.rows(); ++i) sums += a.row(i).array() * b.row(i).array();
  return sums;
}

// a × b with the widest SIMD of the running processor. Eigen's own product fixes the instruction
// set at compile time.
Matrix Multiply(const Matrix& a, const Matrix& b);
void Multiply(const Matrix& a, const LaneMatrix& b, LaneMatrix& product);

}  // namespace ird
