#include "server/handlers/plan.h"

#include "core/planning/explanation.h"
#include "server/admission/cost.h"
#include "server/convert/policy.h"
#include "server/convert/reward.h"

namespace ird::server {
namespace {

// A trajectory-scope plan keeps a policy from each round of column generation.
constexpr int kTrajectoryPolicies = 8;

int64_t CautiousBytes(const Mdp& mdp, const Posterior& posterior, const Risk& risk) {
  const FeatureTable& features = mdp.features();
  const int64_t samples = posterior.samples().weights.rows();
  const int64_t belief = 8 * (2 * samples + features.feature_count() + features.kind_count()) *
                         (features.feature_count() + 4);
  // One more policy tells whether it was the fence that stopped the robot.
  return belief + PlanBytes(mdp, risk.scope == RiskScope::kTrajectory ? kTrajectoryPolicies : 2);
}

void WritePlan(const Mdp& mdp, const Plan& plan, v1::PlanResponse& response) {
  Assign(plan.path.states, *response.mutable_states());
  Assign(plan.path.actions, *response.mutable_actions());
  response.set_objective(plan.objective);
  response.set_optimality_gap(plan.optimality_gap);
  WriteValues(mdp.features().Name(plan.occupancy.FeatureTotals(mdp)),
              *response.mutable_expected_features());
  if (plan.goal_probability) response.set_goal_probability(*plan.goal_probability);
  if (!plan.fence) return;
  v1::FenceReport& fence = *response.mutable_fence();
  fence.set_unfamiliar_state_count(plan.fence->unfamiliar_state_count);
  fence.set_expected_touches(plan.fence->expected_touches);
  fence.set_stopped(plan.fence->stopped);
  Assign(plan.fence->features, *fence.mutable_features());
}

v1::RiskDriver::Cause CauseMessage(RiskDriver::Cause cause) {
  switch (cause) {
    case RiskDriver::Cause::kUnseen:
      return v1::RiskDriver::CAUSE_UNSEEN;
    case RiskDriver::Cause::kNewCombination:
      return v1::RiskDriver::CAUSE_NEW_COMBINATION;
    case RiskDriver::Cause::kUncertain:
      break;
  }
  return v1::RiskDriver::CAUSE_UNCERTAIN;
}

absl::Status WriteExplanation(const Call& call, const Mdp& mdp, const HeldPlan& held,
                              const Risk& risk, v1::Explanation& message) {
  IRD_ASSIGN_OR_RETURN(const Explanation explanation, Explain(mdp, *held.belief, risk.baseline,
                                                              held.plan.occupancy, call.context()));
  WriteSpread(explanation.plan_return, *message.mutable_plan_return());
  WriteSpread(explanation.mean_plan_return, *message.mutable_mean_plan_return());
  message.set_cost_of_caution(explanation.cost_of_caution);
  Assign(explanation.mean_plan_states, *message.mutable_mean_plan_states());
  for (const RiskDriver& driver : explanation.drivers) {
    v1::RiskDriver& added = *message.add_drivers();
    Assign(driver.features, *added.mutable_features());
    added.set_cause(CauseMessage(driver.cause));
    added.set_share(driver.share);
  }
  return absl::OkStatus();
}

absl::Status WriteUncertainty(Call& call, const Mdp& mdp, const Belief& belief,
                              v1::Uncertainty& message) {
  IRD_RETURN_IF_ERROR(call.Hold(24 * int64_t{mdp.state_count()}));
  IRD_ASSIGN_OR_RETURN(const Uncertainty uncertainty, MapUncertainty(mdp, belief));
  Assign(uncertainty.deviations, *message.mutable_deviations());
  message.set_familiar_limit(uncertainty.familiar_limit);
  Assign(uncertainty.unfamiliar_states, *message.mutable_unfamiliar_states());
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<HeldPlan> ComputePlan(const Call& call, const Mdp& mdp, const Reward& reward,
                                     const Risk& risk) {
  IRD_RETURN_IF_ERROR(CheckSweep(mdp));
  HeldPlan held;
  if (reward.posterior == nullptr) {
    IRD_ASSIGN_OR_RETURN(held.memory, call.Reserve(PlanBytes(mdp)));
    IRD_ASSIGN_OR_RETURN(const RewardTable table,
                         Within("reward", TabulateReward(mdp, reward.literal)));
    IRD_ASSIGN_OR_RETURN(held.plan, PlanLiterally(mdp, table, call.context()));
    return held;
  }
  IRD_ASSIGN_OR_RETURN(held.memory, call.Reserve(CautiousBytes(mdp, *reward.posterior, risk)));
  IRD_ASSIGN_OR_RETURN(held.belief, Belief::Create(reward.posterior, mdp.features()));
  IRD_ASSIGN_OR_RETURN(held.plan, PlanCautiously(mdp, *held.belief, risk, call.context()));
  return held;
}

absl::Status HandlePlan(Call& call, const v1::PlanRequest& request, v1::PlanResponse& response) {
  IRD_ASSIGN_OR_RETURN(const Risk risk, ToRisk(request.risk()));
  IRD_ASSIGN_OR_RETURN(const World world, ResolveWorld(call, request));
  IRD_ASSIGN_OR_RETURN(const Reward reward, ResolveReward(call, request.reward()));
  const Mdp& mdp = *world.mdp;
  if (reward.posterior == nullptr && (request.explain() || request.include_uncertainty())) {
    return Invalid(request.explain() ? "explain" : "include_uncertainty",
                   "needs `reward.posterior`, since a literal reward has no uncertainty");
  }
  if (request.include_policy()) IRD_RETURN_IF_ERROR(CheckPolicySize(mdp, request.compact_policy()));

  IRD_ASSIGN_OR_RETURN(HeldPlan held, ComputePlan(call, mdp, reward, risk));
  WritePlan(mdp, held.plan, response);
  if (request.include_policy()) {
    IRD_RETURN_IF_ERROR(WritePolicy(call, mdp, *held.plan.policy, request.compact_policy(),
                                    *response.mutable_policy()));
  }
  held.plan.policy.reset();  // An explanation computes another in its place.
  if (!held.belief) return absl::OkStatus();

  Assign(held.belief->UnseenFeatures(), *response.mutable_unseen_features());
  Assign(OverpricedFeatures(mdp, *held.belief), *response.mutable_overpriced_features());
  if (request.explain()) {
    IRD_RETURN_IF_ERROR(WriteExplanation(call, mdp, held, risk, *response.mutable_explanation()));
  }
  if (!request.include_uncertainty()) return absl::OkStatus();
  return WriteUncertainty(call, mdp, *held.belief, *response.mutable_uncertainty());
}

}  // namespace ird::server
