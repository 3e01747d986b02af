// Explains a cautious plan: what its caution costs, and which ground its risk comes from.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/compute/statistics.h"
#include "core/mdp/occupancy.h"
#include "core/risk/reward_model.h"

namespace ird {

struct RiskDriver {
  std::vector<std::string> features;
  Cause cause = Cause::kNone;  // kNone for familiar ground whose reward is uncertain.
  double share = 0;            // Of the variance of the mean plan's return.
};

// Returns are measured from the baseline, in the first written proxy's units.
struct Explanation {
  Spread plan_return;
  Spread mean_plan_return;  // Of the plan that is best under the posterior's mean.
  double cost_of_caution = 0;
  std::vector<int32_t> mean_plan_states;
  std::vector<RiskDriver> drivers;
};

absl::StatusOr<Explanation> Explain(const Mdp& mdp, const RewardModel& model, const Occupancy& plan,
                                    const Context& context);

// How unsure the reward is, by state, in the first written proxy's units.
struct Uncertainty {
  std::vector<float> deviations;
  double familiar_limit = 0;  // The largest deviation on a familiar state.
  std::vector<int32_t> unfamiliar_states;
};

absl::StatusOr<Uncertainty> MapUncertainty(const Mdp& mdp, std::shared_ptr<const Belief> belief,
                                           const Context& context);

// Features of this world that a cautious plan takes to cost over twice what was written.
std::vector<std::string> OverpricedFeatures(const Mdp& mdp, const RewardModel& model);

}  // namespace ird
