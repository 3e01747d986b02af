// Plans over a world's horizon, for a known reward or a posterior.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/planning/belief.h"
#include "core/planning/occupancy.h"
#include "core/planning/risk.h"

namespace ird {

struct FenceReport {
  int unfamiliar_state_count = 0;
  double expected_touches = 0;
  bool stopped = false;  // A goal would be likelier if the unfamiliar states were ordinary.
  std::vector<std::string> features;
};

struct Plan {
  std::shared_ptr<const Policy> policy;
  double objective = 0;
  double optimality_gap = 0;
  Path path;
  Occupancy occupancy;
  std::optional<double> goal_probability;
  std::optional<FenceReport> fence;
};

absl::StatusOr<Plan> PlanLiterally(const Mdp& mdp, const RewardTable& reward,
                                   const Context& context);

// `belief` is over the features of `mdp`. Refusals name fields as the API's PlanRequest does.
absl::StatusOr<Plan> PlanCautiously(const Mdp& mdp, const Belief& belief, const Risk& risk,
                                    const Context& context);

}  // namespace ird
