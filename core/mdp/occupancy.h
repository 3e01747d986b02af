// The occupancy measure of a policy (its expected visits to each state and action), and its
// likeliest path.
#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "core/compute/context.h"
#include "core/mdp/mdp.h"
#include "core/mdp/policy.h"

namespace ird {

struct StateAction {
  int32_t state = 0;
  int32_t action = 0;
  double count = 0;   // How often an episode takes that action there, in expectation.
  double weight = 0;  // The same, discounted. Totals are made of these.
};

struct Occupancy {
  std::vector<StateAction> visits;  // Only counts above 0. A pair may come more than once.
  // Where episodes end: the state after the last step, or the terminal state.
  std::vector<Outcome> final_states;
  // The standard deviation, across episodes, of the total of OccupyOptions::counted.
  double total_stddev = 0;

  double Total(const Mdp& mdp, const RewardTable& reward) const;
  Vector KindLengths(const Mdp& mdp) const;  // The expected length travelled on each kind.
  Vector FeatureTotals(const Mdp& mdp) const;
};

struct OccupyOptions {
  int first_step = 0;  // The step of the policy at which the robot is at the MDP's start.
  const RewardTable* counted = nullptr;
};

// Runs the forward pass, in time proportional to the states that the policy can reach.
absl::StatusOr<Occupancy> ComputeOccupancy(const Mdp& mdp, const Policy& policy,
                                           const Context& context,
                                           const OccupyOptions& options = {});

// Collects, in order of state, each visits(state, action) whose count is above 0 and each
// finals(state) that is above 0.
template <typename Visits, typename Finals>
Occupancy ListOccupancy(const Mdp& mdp, const Visits& visits, const Finals& finals) {
  Occupancy occupancy;
  occupancy.visits.reserve(mdp.state_count());
  for (int state = 0; state < mdp.state_count(); ++state) {
    for (int action = 0; action < mdp.action_count(); ++action) {
      if (const StateAction visit = visits(state, action); visit.count > 0)
        occupancy.visits.push_back(visit);
    }
    if (const double mass = finals(state); mass > 0)
      occupancy.final_states.push_back({state, mass});
  }
  return occupancy;
}

// The path that begins at the likeliest start, and takes the likeliest action and outcome at each
// step. It has one entry per step, and ends early at a terminal state.
struct Path {
  std::vector<int32_t> states;
  std::vector<int32_t> actions;
};

Path LikeliestPath(const Mdp& mdp, const Policy& policy, int first_step = 0);
int LikeliestOutcome(const Mdp& mdp, int state, int action);
Occupancy OccupancyOf(const Mdp& mdp, const Path& path);

}  // namespace ird
