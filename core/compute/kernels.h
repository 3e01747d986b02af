// SIMD loops over plain arrays, in the widest instructions of the running processor.
#pragma once

#include <cstddef>

#include "absl/types/span.h"

namespace ird {

// product (rows × kLanes) = a (rows × depth) × b (depth × kLanes). All are row-major; the rows of
// `b` and `product` may be further apart than their length.
void MultiplyPanel(const double* a, size_t rows, size_t depth, const double* b, size_t b_stride,
                   double* product, size_t product_stride);

void ExpInPlace(absl::Span<double> values);  // No value may be NaN or above 700.
void LogInPlace(absl::Span<double> values);  // Every value must be positive.

// The sum of the `count` smallest values, where a fractional count takes that part of the next one.
// `values` must be finite, and have kLanes doubles to spare after their end. They may be reordered.
double SumOfSmallest(absl::Span<double> values, double count);

}  // namespace ird
