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

// Of the rows whose `counts` are above 0: all of them, up to a few thousand. Of more, an even
// sample and the extremes: of each feature among rows with the same features, and of the sample's
// scatter.
Representatives ChooseRepresentatives(const Matrix& rows, const Vector& counts);

}  // namespace ird
