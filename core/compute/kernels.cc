#include "core/compute/kernels.h"

#include <algorithm>
#include <cmath>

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

// What lies on each side of a pivot.
struct Split {
  double count_below;
  double sum_below;
  double most_below;
  double least_of_rest;
};

Split SplitAt(const double* values, size_t size, double pivot) {
  const Tag d;
  const Vec pivots = Set(d, pivot), one = Set(d, 1);
  Vec count = Zero(d), sum = Zero(d), most = Set(d, -HUGE_VAL), least = Set(d, HUGE_VAL);
  for (size_t i = 0; i < size; i += Lanes(d)) {
    const Vec x = LoadU(d, values + i);
    const auto below = Lt(x, pivots);
    count = Add(count, IfThenElseZero(below, one));
    sum = Add(sum, IfThenElseZero(below, x));
    most = Max(most, IfThenElse(below, x, Set(d, -HUGE_VAL)));
    least = Min(least, IfThenElse(below, Set(d, HUGE_VAL), x));
  }
  return {GetLane(SumOfLanes(d, count)), GetLane(SumOfLanes(d, sum)), GetLane(MaxOfLanes(d, most)),
          GetLane(MinOfLanes(d, least))};
}

// Narrows a bracket round the `count`th smallest value by counting the values below a pivot, which
// moves no data. Pivots are interpolated from the counts, and each round moves one end of the
// bracket to a value in the array.
double SumOfSmallestKernel(double* values, size_t size, double count) {
  StoreU(Set(Tag(), HUGE_VAL), Tag(), values + size);
  Split high = SplitAt(values, size, HUGE_VAL);
  if (count >= size) return high.sum_below;
  Split low = SplitAt(values, size, -HUGE_VAL);
  while (low.least_of_rest < high.most_below && count - low.count_below >= 1) {
    const double share = (count - low.count_below) / (high.count_below - low.count_below);
    const double pivot = std::lerp(low.least_of_rest, high.most_below, std::clamp(share, 0.1, 0.9));
    const Split split = SplitAt(values, size, pivot > low.least_of_rest ? pivot : high.most_below);
    (split.count_below <= count ? low : high) = split;
  }
  return low.sum_below + (count - low.count_below) * low.least_of_rest;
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
  if (values.size() <= 2 * size_t{kLanes}) {  // Sorting so few is faster.
    std::sort(values.begin(), values.end());
    double sum = 0;
    for (size_t i = 0; i < values.size() && i < count; ++i)
      sum += std::min(count - i, 1.0) * values[i];
    return sum;
  }
  return HWY_DYNAMIC_DISPATCH(SumOfSmallestKernel)(values.data(), values.size(), count);
}

}  // namespace ird
#endif
