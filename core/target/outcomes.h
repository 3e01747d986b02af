// What comes of following a policy, with the spread of its total from one episode to the next.
#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "core/compute/context.h"
#include "core/mdp/mdp.h"
#include "core/planning/occupancy.h"

namespace ird {

struct Outcomes {
  Occupancy occupancy;  // Each pair comes once, and the final states are in order.
  double total_stddev = 0;
  bool sampled = false;  // Estimated from a sample of the outcomes, where there were too many.
};

absl::StatusOr<Outcomes> Follow(const Mdp& mdp, const Policy& policy, const RewardTable& reward,
                                const Context& context);

// Lists the entries above 0 of `visits`, by state and action, and of `finals`, by state.
Occupancy ListOccupancy(const std::vector<double>& visits, const std::vector<double>& finals);

}  // namespace ird
