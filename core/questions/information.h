// How much the pick from a list says about the true reward, and the list that says most.
#pragma once

#include <vector>

#include "absl/types/span.h"
#include "core/compute/matrix.h"

namespace ird {

// `returns` is candidate by sample: what each candidate's behaviour is worth under each of equally
// likely true rewards. A designer picks from a list by the softmax of those returns.
struct PickForecast {
  Vector probabilities;  // By place in the list, over all samples.
  double bits = 0;       // The mutual information between the pick and the sample.
};

PickForecast ForecastPick(const Matrix& returns, absl::Span<const int> list);

// `count` distinct candidates: added greedily, then swapped one at a time while that gains.
std::vector<int> MostInformativeList(const Matrix& returns, int count);

}  // namespace ird
