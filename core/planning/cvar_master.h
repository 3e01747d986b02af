// The master problem of trajectory-scope planning: a small linear program for the lottery over
// known policies whose return has the best CVaR.
#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "core/compute/matrix.h"

namespace ird {

struct Lottery {
  Vector shares;     // The probability of each policy.
  double value = 0;  // The CVaR of the lottery's return.
  // The worst-case distribution over samples in CVaR's dual form. No known policy's mean return
  // under it beats `value`, and the best of all policies under it bounds the optimum from above.
  Vector adversary;
};

// `returns` is policy by sample.
absl::StatusOr<Lottery> BestLottery(const Matrix& returns, double alpha);

}  // namespace ird
