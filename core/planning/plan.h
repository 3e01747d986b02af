// Plans over a world's horizon, for a known reward or a posterior.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/mdp/occupancy.h"
#include "core/risk/reward_model.h"

namespace ird {

struct FenceReport {
  int unfamiliar_state_count = 0;
  double expected_touches = 0;
  bool stopped = false;   // A goal would be likelier if the unfamiliar states were ordinary.
  bool escaping = false;  // The robot starts on unfamiliar ground.
  Reason reason;          // Of the ground in the way if `stopped`; else of all unfamiliar ground.
};

struct Plan {
  std::shared_ptr<const Policy> policy;
  double objective = 0;
  double optimality_gap = 0;
  Path path;
  Occupancy occupancy;
  std::optional<double> goal_probability;
  std::optional<FenceReport> fence;
  std::vector<uint8_t> unfamiliar;  // By kind; empty for a literal plan.
};

absl::StatusOr<Plan> PlanLiterally(const Mdp& mdp, const RewardTable& reward,
                                   const Context& context);

absl::StatusOr<Plan> PlanCautiously(const Mdp& mdp, const RewardModel& model,
                                    const Context& context);

// The likeliest path of a plan that takes unfamiliar ground to be ordinary.
absl::StatusOr<Path> PathAsIfFamiliar(const Mdp& mdp, const RewardModel& model,
                                      const Context& context);

// The probability of ending on a goal. None where the world has no goal.
std::optional<double> GoalProbability(const Mdp& mdp, const Occupancy& occupancy);

// Fills in every field but `stopped`. `unfamiliar` is by kind.
FenceReport ReportFence(const Mdp& mdp, const RewardModel& model,
                        const std::vector<uint8_t>& unfamiliar, const Occupancy& occupancy);

}  // namespace ird
