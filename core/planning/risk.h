// How cautious a plan or a route is.
#pragma once

#include "core/inference/posterior.h"

namespace ird {

enum class RiskScope { kStep, kTrajectory };

struct Risk {
  double alpha = 0.8;  // 0 is the mean and 1 the worst case.
  RiskScope scope = RiskScope::kStep;
  Baseline baseline = Baseline::kTrainingFeatures;
  bool fence = true;
};

}  // namespace ird
