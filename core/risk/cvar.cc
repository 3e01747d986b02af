#include "core/risk/cvar.h"

#include <algorithm>

#include "core/compute/kernels.h"

namespace ird {

double TailSize(Eigen::Index samples, double alpha) { return std::max(1.0, (1 - alpha) * samples); }

double Cvar(Vector values, double alpha) {
  const Eigen::Index count = values.size();
  values.conservativeResize(count + kLanes);
  const double tail = TailSize(count, alpha);
  return SumOfSmallest(absl::MakeSpan(values.data(), count), tail) / tail;
}

Vector CvarOfRows(const Matrix& rows, const Matrix& weights, const Vector& offsets, double alpha) {
  const Eigen::Index samples = weights.rows(), features = rows.cols(), padded = PadToLanes(samples);
  // The offsets are the weights of one more feature, which is always -1. Each panel holds kLanes
  // samples, feature by feature.
  LaneMatrix panels = LaneMatrix::Zero(padded / kLanes * (features + 1), kLanes);
  for (Eigen::Index i = 0; i < samples; ++i) {
    double* entry = &panels(i / kLanes * (features + 1), i % kLanes);
    for (Eigen::Index f = 0; f < features; ++f) entry[f * kLanes] = weights(i, f);
    entry[features * kLanes] = offsets[i];
  }

  constexpr Eigen::Index kBlock = 8;
  const double tail = TailSize(samples, alpha);
  Vector result(rows.rows());
  Matrix block = Matrix::Constant(kBlock, features + 1, -1), rewards(kBlock, padded + kLanes);
  for (Eigen::Index first = 0; first < rows.rows(); first += kBlock) {
    const Eigen::Index height = std::min(kBlock, rows.rows() - first);
    block.topLeftCorner(height, features) = rows.middleRows(first, height);
    for (Eigen::Index i = 0; i < padded; i += kLanes) {
      MultiplyPanel(block.data(), height, features + 1, &panels(i / kLanes * (features + 1), 0),
                    kLanes, &rewards(0, i), rewards.cols());
    }
    for (Eigen::Index i = 0; i < height; ++i) {
      result[first + i] = SumOfSmallest(absl::MakeSpan(&rewards(i, 0), samples), tail) / tail;
    }
  }
  return result;
}

}  // namespace ird
