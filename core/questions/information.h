// How much the pick from a list says about the true reward, and the list that says most.
#pragma once

#include <vector>

#include "absl/types/span.h"
#include "core/compute/matrix.h"

namespace ird {

// The pick that a designer is expected to make from a list.
struct PickForecast {
  Vector probabilities;  // By place in the list, over all samples.
  double bits = 0;       // The mutual information between the pick and the sample.
};

// `returns` is candidate by sample: what each candidate's behaviour is worth under each of equally
// likely true rewards. The designer picks from `list` by the softmax of those returns.
PickForecast ForecastPick(const Matrix& returns, absl::Span<const int> list);

// Chooses `count` distinct candidates greedily, then swaps one at a time while information rises.
std::vector<int> MostInformativeList(const Matrix& returns, int count);

}  // namespace ird
