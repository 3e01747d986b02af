// How cautious a plan or a route is.
#pragma once

#include <string>
#include <vector>

#include "core/inference/posterior.h"

namespace ird {

enum class RiskScope { kStep, kTrajectory };

struct Risk {
  double alpha = 0.8;  // 0 is the mean and 1 the worst case.
  RiskScope scope = RiskScope::kStep;
  Baseline baseline = Baseline::kTrainingFeatures;
  bool fence = true;
  // How many more touches of the fence a plan may expect than the fewest that any policy has.
  double touch_tolerance = 0.001;
  std::vector<std::string> zero_layers;  // Layers that the map lacks because they are 0 there.
};

}  // namespace ird
