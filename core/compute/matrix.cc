#include "core/compute/matrix.h"

#include <algorithm>

#include "core/compute/kernels.h"

namespace ird {

Matrix Multiply(const Matrix& a, const Matrix& b) {
  Matrix product(a.rows(), b.cols());
  LaneMatrix panel = LaneMatrix::Zero(b.rows(), kLanes), part;
  for (Eigen::Index first = 0; first < b.cols(); first += kLanes) {
    const Eigen::Index width = std::min<Eigen::Index>(kLanes, b.cols() - first);
    panel.leftCols(width) = b.middleCols(first, width);
    Multiply(a, panel, part);
    product.middleCols(first, width) = part.leftCols(width);
  }
  return product;
}

void Multiply(const Matrix& a, const LaneMatrix& b, LaneMatrix& product) {
  product.resize(a.rows(), kLanes);
  MultiplyPanel(a.data(), a.rows(), a.cols(), b.data(), kLanes, product.data(), kLanes);
}

}  // namespace ird
