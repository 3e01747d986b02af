// A connected stretch of unfamiliar ground, summarised for the designer who must answer about it.
#pragma once

#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/mdp/geometry.h"
#include "core/risk/reward_model.h"

namespace ird {

struct Hazard {
  Reason reason;
  std::vector<NamedValues> grounds;  // The feature rows that KeepExtremes keeps.
  Eigen::AlignedBox2d bounds;        // In the coordinates of a Zone. Empty where there is no grid.
};

// Flood-fills from `state` over the cells that are unfamiliar for the same features. Of a very
// large stretch it covers only the nearest cells. `why` returns null for a familiar state, and its
// results must outlast the call.
Hazard DescribeHazard(const Grid& grid, int state, absl::FunctionRef<const Reason*(int)> why);

// Keeps only the `grounds` with the least and the most of the first few `features`. An answer that
// makes those familiar has very likely made the rest familiar too.
void KeepExtremes(const std::vector<std::string>& features, std::vector<NamedValues>& grounds);

// As RewardModel::Why, for a Reason's `ground`.
Reason WhyGround(const RewardModel& model, const NamedValues& ground, Role role);

}  // namespace ird
