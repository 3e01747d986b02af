// Why a cautious plan is as it is.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/compute/statistics.h"
#include "core/planning/belief.h"
#include "core/planning/occupancy.h"

namespace ird {

struct RiskDriver {
  enum class Cause { kUncertain, kUnseen, kNewCombination };

  std::vector<std::string> features;
  Cause cause = Cause::kUncertain;
  double share = 0;
};

// Returns are measured from the baseline, in the first written proxy's units.
struct Explanation {
  Spread plan_return;
  Spread mean_plan_return;  // Of the plan that is best under the posterior's mean.
  double cost_of_caution = 0;
  std::vector<int32_t> mean_plan_states;
  std::vector<RiskDriver> drivers;
};

absl::StatusOr<Explanation> Explain(const Mdp& mdp, const Belief& belief, Baseline baseline,
                                    const Occupancy& plan, const Context& context);

// How unsure the reward is, by state, in the first written proxy's units.
struct Uncertainty {
  std::vector<float> deviations;
  double familiar_limit = 0;
  std::vector<int32_t> unfamiliar_states;
};

absl::StatusOr<Uncertainty> MapUncertainty(const Mdp& mdp, const Belief& belief);

// Features of this world that training had, but that the proxy's agent kept away from.
std::vector<std::string> OverpricedFeatures(const Mdp& mdp, const Belief& belief);

}  // namespace ird
