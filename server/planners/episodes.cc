#include "server/planners/episodes.h"

#include "core/mdp/soft_sweep.h"
#include "server/admission/cost.h"
#include "server/convert/reward.h"

namespace ird::server {
namespace {

// A trajectory-scope plan keeps a policy from each round of column generation.
constexpr int kTrajectoryPolicies = 8;

int64_t SampleBytes(const Mdp& mdp, const Objective& objective) {
  if (!objective.model) return 0;
  const Matrix& weights = objective.model->belief()->posterior->weights();
  const FeatureTable& features = mdp.features();
  return 8 * (2 * weights.rows() + 4 * int64_t{features.kind_count()}) *
         (std::max<int64_t>(features.feature_count(), weights.cols()) + 4);
}

int64_t TargetBytes(const Mdp& mdp, const Target& target) {
  // A policy for each end of the range, and three in the search for the fewest departures.
  const int64_t bytes = PlanBytes(mdp, target.default_action ? 5 : 2);
  if (target.learning) return bytes + target.learning->Bytes(mdp);
  // The sweep is freed before the policy is made, which keeps up to two numbers per step and state.
  const int64_t policy = 16 * int64_t{mdp.state_count()} * mdp.horizon();
  return bytes + (target.default_action ? policy : std::max(policy, SoftSweep::Bytes(mdp)));
}

}  // namespace

absl::StatusOr<Objective> Objective::Create(const Call& call, Reward reward, const Risk& risk) {
  Objective objective{.literal = std::move(reward.literal)};
  if (reward.belief != nullptr) {
    IRD_ASSIGN_OR_RETURN(objective.model,
                         RewardModel::Create(std::move(reward.belief), risk, call.context()));
  }
  return objective;
}

absl::StatusOr<Objective> ResolveObjective(const Call& call, const v1::PlanRequest& request,
                                           const Mdp& mdp) {
  IRD_ASSIGN_OR_RETURN(Risk risk, ToRisk(request.risk(), request.reward(), RiskUse::kPlan));
  if (request.risk().baseline() == v1::BASELINE_UNSPECIFIED &&
      mdp.lengths().back() != mdp.lengths().front()) {
    risk.baseline = Baseline::kTrainingFeaturesAsWritten;
  }
  IRD_ASSIGN_OR_RETURN(Reward reward, ResolveReward(call, request.reward()));
  return Objective::Create(call, std::move(reward), risk);
}

absl::StatusOr<Objective> ResolveObjective(const Call& call,
                                           const v1::PlanToTargetRequest& request) {
  IRD_ASSIGN_OR_RETURN(const Risk risk, ToRisk(request.risk(), request.reward(), RiskUse::kTarget));
  IRD_ASSIGN_OR_RETURN(Reward reward, ResolveReward(call, request.reward()));
  return Objective::Create(call, std::move(reward), RiskOfTarget(risk));
}

absl::StatusOr<HeldPlan> ComputePlan(const Call& call, const Mdp& mdp, const Objective& objective) {
  HeldPlan held;
  if (!objective.model) {
    IRD_ASSIGN_OR_RETURN(held.memory, call.Reserve(PlanBytes(mdp)));
    IRD_ASSIGN_OR_RETURN(const RewardTable table,
                         Within("reward", TabulateReward(mdp, objective.literal)));
    IRD_ASSIGN_OR_RETURN(held.plan, PlanLiterally(mdp, table, call.context()));
    return held;
  }
  // One more policy tells whether it was the fence that stopped the robot.
  const int policies =
      objective.model->risk().scope == RiskScope::kTrajectory ? kTrajectoryPolicies : 2;
  IRD_ASSIGN_OR_RETURN(held.memory,
                       call.Reserve(SampleBytes(mdp, objective) + PlanBytes(mdp, policies)));
  IRD_ASSIGN_OR_RETURN(held.plan, PlanCautiously(mdp, *objective.model, call.context()));
  return held;
}

absl::StatusOr<HeldTargetPlan> ComputeTarget(const Call& call, const Mdp& mdp,
                                             const Objective& objective, const Target& target) {
  HeldTargetPlan held;
  IRD_ASSIGN_OR_RETURN(held.memory,
                       call.Reserve(SampleBytes(mdp, objective) + TargetBytes(mdp, target)));
  if (objective.model) {
    IRD_ASSIGN_OR_RETURN(held.plan, PlanToTarget(mdp, *objective.model, target, call.context()));
    return held;
  }
  IRD_ASSIGN_OR_RETURN(RewardTable table, Within("reward", TabulateReward(mdp, objective.literal)));
  IRD_ASSIGN_OR_RETURN(held.plan, PlanToTarget(mdp, std::move(table), target, call.context()));
  return held;
}

absl::StatusOr<Target> ToTarget(const v1::PlanToTargetRequest& request) {
  Target target = {.total = request.target()};
  if (request.has_default_action()) target.default_action = request.default_action();
  if (!request.has_learning()) return target;
  const v1::Learning& message = request.learning();
  if (!v1::Learning::Method_IsValid(message.method())) {
    return Invalid("learning.method", message.method(), " is not a known method");
  }
  Learning& learning = target.learning.emplace();
  if (message.method() == v1::Learning::METHOD_ORDINARY)
    learning.method = Learning::Method::kOrdinary;
  if (message.has_episode_count()) learning.episode_count = message.episode_count();
  if (message.has_learning_rate()) learning.learning_rate = message.learning_rate();
  if (message.has_exploration()) learning.exploration = message.exploration();
  learning.seed = message.seed();
  return target;
}

absl::Status NoPolicy(absl::string_view field) {
  return Invalid(field, "a learner acts on what it has collected so far, so it has no policy by ",
                 "step and state");
}

}  // namespace ird::server
