// Where a policy takes the robot.
#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "core/compute/context.h"
#include "core/mdp/mdp.h"
#include "core/planning/policy.h"

namespace ird {

struct StateAction {
  int32_t state = 0;
  int32_t action = 0;
  double count = 0;  // How often an episode takes that action there, in expectation.
};

struct Occupancy {
  std::vector<StateAction> visits;    // Those above 0; a pair may come more than once.
  std::vector<Outcome> final_states;  // After the last step.

  double Total(const Mdp& mdp, const RewardTable& reward) const;
  Vector KindLengths(const Mdp& mdp) const;  // The expected length travelled on each kind.
  Vector FeatureTotals(const Mdp& mdp) const;
};

// Costs in proportion to the states that the policy can reach.
absl::StatusOr<Occupancy> Occupy(const Mdp& mdp, const Policy& policy, const Context& context);

// From the likeliest start, the likeliest action and outcome. One entry per step.
struct Path {
  std::vector<int32_t> states;
  std::vector<int32_t> actions;
};

Path LikeliestPath(const Mdp& mdp, const Policy& policy);

}  // namespace ird
