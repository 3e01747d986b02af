// Summaries of samples, and least squares.
#pragma once

#include "core/compute/matrix.h"

namespace ird {

struct Spread {
  double mean = 0;
  double stddev = 0;
  double low = 0;  // The 5th percentile.
  double median = 0;
  double high = 0;  // The 95th percentile.
};

Spread SpreadOf(Vector samples);

// The covariance of the columns of `samples`, with n and not n - 1 as the divisor.
Matrix Covariance(const Matrix& samples);

// row × form × rowᵀ for each row: with a covariance, the variance of the row's weighted sum.
Vector QuadraticForms(const Matrix& rows, const Matrix& form);

// The least value with at least `share` of the weight at or below it. Some weight must be above 0.
double WeightedQuantile(const Vector& values, const Vector& weights, double share);

// The scatter matrix: the sum over rows of weight × (row - centre)ᵀ (row - centre).
Matrix Scatter(const Matrix& rows, const Vector& weights, const Vector& centre);

// The x that minimises |rows × x - targets|. If several do, returns the one of least norm after
// each column is scaled to unit length.
Vector LeastSquares(const Matrix& rows, const Vector& targets);

// Orthonormal columns that span the directions in which a scatter matrix is 0.
Matrix NullSpace(const Matrix& scatter);

// Each row's squared Mahalanobis distance from the weighted mean, under the rows' weighted
// covariance. `weights` must sum to 1. Directions in which the rows do not vary are left out. The
// columns should have ranges of about 1.
Vector SquaredDistances(const Matrix& rows, const Vector& weights);

}  // namespace ird
