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

// Of the columns of `samples`, divided by the number of rows.
Matrix Covariance(const Matrix& samples);

// row × form × rowᵀ for each row: with a covariance, the variance of the row's weighted sum.
Vector QuadraticForms(const Matrix& rows, const Matrix& form);

// The least value with at least `share` of the weight at or below it. Some weight must be above 0.
double WeightedQuantile(const Vector& values, const Vector& weights, double share);

// Of the rows about `centre`, with `weights` that sum to 1.
Matrix Scatter(const Matrix& rows, const Vector& weights, const Vector& centre);

// The x that brings rows × x nearest to `targets`. Where several do, the least, whatever the units
// of the columns.
Vector LeastSquares(const Matrix& rows, const Vector& targets);

// Orthonormal columns that span the directions in which a scatter matrix is 0.
Matrix NullSpace(const Matrix& scatter);

// Each row's squared Mahalanobis distance under that Scatter about the weighted mean. Directions in
// which the rows do not vary are left out. The columns should have ranges of about 1.
Vector SquaredDistances(const Matrix& rows, const Vector& weights);

}  // namespace ird
