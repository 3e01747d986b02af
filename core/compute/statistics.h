// Summaries of equally likely samples.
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

}  // namespace ird
