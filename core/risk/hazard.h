// A stretch of unfamiliar ground, summed up for the person who must answer for it.
#pragma once

#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/mdp/geometry.h"
#include "core/risk/reward_model.h"

namespace ird {

struct Hazard {
  Reason reason;
  std::vector<NamedValues> grounds;  // As KeepExtremes leaves them.
  Eigen::AlignedBox2d bounds;        // In the coordinates of a Zone. Empty where there is no grid.
};

// The cells that are joined to `state` and unfamiliar for the same features, or the nearest of
// them. `why` gives null for a familiar state, and its results must outlast the call.
Hazard SurveyHazard(const Grid& grid, int state, absl::FunctionRef<const Reason*(int)> why);

// Keeps the few with the least and the most of `features`, so that if an answer makes those
// familiar, it has very likely done so for the rest.
void KeepExtremes(const std::vector<std::string>& features, std::vector<NamedValues>& grounds);

// As RewardModel::Why, for a Reason's `ground`.
Reason WhyGround(const RewardModel& model, const NamedValues& ground, Role role);

}  // namespace ird
