#include "core/compute/kernels.h"

#include <algorithm>

#include "core/compute/matrix.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/compute/kernels.cc"
#include "hwy/foreach_target.h"
// Highway's other headers must come after that one.
#include "hwy/contrib/math/math-inl.h"
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace ird::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<double, kLanes>;
using Vec = hn::Vec<Tag>;

template <size_t kRows>
HWY_INLINE void MultiplyRows(const double* a, size_t depth, const double* b, size_t b_stride,
                             double* product, size_t product_stride) {
  const Tag d;
  for (size_t lane = 0; lane < kLanes; lane += Lanes(d)) {
    Vec sums[kRows];
#pragma GCC unroll 8
    for (Vec& sum : sums) sum = Zero(d);
    for (size_t k = 0; k < depth; ++k) {
      const Vec right = LoadU(d, b + k * b_stride + lane);
#pragma GCC unroll 8
      for (size_t i = 0; i < kRows; ++i) sums[i] = MulAdd(Set(d, a[i * depth + k]), right, sums[i]);
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < kRows; ++i) StoreU(sums[i], d, product + i * product_stride + lane);
  }
}

void MultiplyPanelKernel(const double* a, size_t rows, size_t depth, const double* b,
                         size_t b_stride, double* product, size_t stride) {
  size_t i = 0;
  for (; i + 8 <= rows; i += 8) {
    MultiplyRows<8>(a + i * depth, depth, b, b_stride, product + i * stride, stride);
  }
  for (; i + 3 <= rows; i += 3) {
    MultiplyRows<3>(a + i * depth, depth, b, b_stride, product + i * stride, stride);
  }
  for (; i < rows; ++i) {
    MultiplyRows<1>(a + i * depth, depth, b, b_stride, product + i * stride, stride);
  }
}

template <bool kExp>
void Transform(double* values, size_t size) {
  const Tag d;
  const size_t whole = size - size % Lanes(d);
  for (size_t i = 0; i < whole; i += Lanes(d)) {
    const Vec x = LoadU(d, values + i);
    StoreU(kExp ? hn::Exp(d, x) : hn::Log(d, x), d, values + i);
  }
  if (whole == size) return;
  double rest[kLanes] = {};
  std::copy(values + whole, values + size, rest);
  const Vec x = LoadU(d, rest);
  StoreU(kExp ? hn::Exp(d, x) : hn::Log(d, x), d, rest);
  std::copy_n(rest, size - whole, values + whole);
}

void ExpKernel(double* values, size_t size) { Transform<true>(values, size); }
void LogKernel(double* values, size_t size) { Transform<false>(values, size); }

// Quickselect: each round counts both sides of a pivot, then packs the side that holds the edge.
double SumOfSmallestKernel(double* values, size_t size, double count) {
  const Tag d;
  double total = 0;
  while (size > 0) {
    const double first = values[0], middle = values[size / 2], last = values[size - 1];
    const double pivot = std::clamp(middle, std::min(first, last), std::max(first, last));
    const Vec pivots = Set(d, pivot);
    StoreU(pivots, d, values + size);  // Padding that falls on neither side.
    size_t below = 0, above = 0;
    Vec sum_below = Zero(d);
    for (size_t i = 0; i < size; i += Lanes(d)) {
      const Vec x = LoadU(d, values + i);
      below += CountTrue(d, Lt(x, pivots));
      above += CountTrue(d, Gt(x, pivots));
      sum_below = Add(sum_below, IfThenElseZero(Lt(x, pivots), x));
    }
    const bool keep_below = count < below;
    if (!keep_below) {
      const double at_pivot = std::min<double>(count - below, size - below - above);
      total += GetLane(SumOfLanes(d, sum_below)) + at_pivot * pivot;
      if (count <= size - above) break;
      count -= size - above;
    }
    size_t kept = 0;
    for (size_t i = 0; i < size; i += Lanes(d)) {
      const Vec x = LoadU(d, values + i);
      const auto keep = keep_below ? Lt(x, pivots) : Gt(x, pivots);
      StoreU(Compress(x, keep), d, values + kept);
      kept += CountTrue(d, keep);
    }
    size = kept;
  }
  return total;
}

}  // namespace ird::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ird {

HWY_EXPORT(MultiplyPanelKernel);
HWY_EXPORT(ExpKernel);
HWY_EXPORT(LogKernel);
HWY_EXPORT(SumOfSmallestKernel);

void MultiplyPanel(const double* a, size_t rows, size_t depth, const double* b, size_t b_stride,
                   double* product, size_t product_stride) {
  HWY_DYNAMIC_DISPATCH(MultiplyPanelKernel)(a, rows, depth, b, b_stride, product, product_stride);
}

void ExpInPlace(absl::Span<double> values) {
  HWY_DYNAMIC_DISPATCH(ExpKernel)(values.data(), values.size());
}

void LogInPlace(absl::Span<double> values) {
  HWY_DYNAMIC_DISPATCH(LogKernel)(values.data(), values.size());
}

double SumOfSmallest(absl::Span<double> values, double count) {
  return HWY_DYNAMIC_DISPATCH(SumOfSmallestKernel)(values.data(), values.size(), count);
}

}  // namespace ird
#endif
