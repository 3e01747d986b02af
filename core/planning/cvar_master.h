// The small linear program of trajectory-scope planning: the lottery over known policies whose
// return has the best CVaR.
#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "core/compute/matrix.h"

namespace ird {

struct Lottery {
  Vector shares;     // Of the policies. They sum to 1.
  double value = 0;  // The CVaR of its return.
  // Weights on the samples, of the kind that CVaR minimises over, under which no known policy
  // beats that value. The best policy of all under them bounds the optimum.
  Vector adversary;
};

// `returns` is policy by sample.
absl::StatusOr<Lottery> BestLottery(const Matrix& returns, double alpha);

// The adversary of one return: equal weights on its worst samples.
Vector WorstSamples(const Vector& returns, double alpha);

}  // namespace ird
