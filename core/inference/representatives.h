// A few rows that stand for a great many, as on a site where a continuous layer makes each cell a
// kind of its own.
#pragma once

#include <vector>

#include "core/compute/matrix.h"

namespace ird {

struct Representatives {
  std::vector<int> rows;
  Vector counts;  // How many places each stands for.
};

// Chooses among the rows whose `counts` are above 0. Up to a few thousand are all kept. Beyond that
// it keeps an even sample, the extremes of each feature, and the farthest outliers.
Representatives ChooseRepresentatives(const Matrix& rows, const Vector& counts);

}  // namespace ird
