#include "server/handlers/target.h"

#include <numeric>
#include <vector>

#include "core/mdp/soft_sweep.h"
#include "core/questions/anchor.h"
#include "core/target/target.h"
#include "server/admission/cost.h"
#include "server/convert/policy.h"
#include "server/convert/reward.h"

namespace ird::server {
namespace {

struct HeldTargetPlan {
  TargetPlan plan;
  RewardTable counted;
  Matrix samples;  // Of the weights, where the reward is a posterior.
  Reservation memory;
};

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

int64_t TargetBytes(const Mdp& mdp, const Target& target, const Posterior* posterior) {
  // A policy for each end of the range, and three in the search for the fewest departures.
  int64_t bytes = PlanBytes(mdp, target.default_action ? 5 : 2);
  if (posterior != nullptr) {
    const FeatureTable& features = mdp.features();
    bytes += 8 * (3 * posterior->samples().weights.rows() + 2 * features.kind_count()) *
             (features.feature_count() + 1);
  }
  if (target.learning) return bytes + target.learning->Bytes(mdp);
  // The sweep is freed before the policy is made, which keeps up to two numbers per step and state.
  const int64_t policy = 16 * int64_t{mdp.state_count()} * mdp.horizon();
  return bytes + (target.default_action ? policy : std::max(policy, SoftSweep::Bytes(mdp)));
}

absl::StatusOr<HeldTargetPlan> Compute(const Call& call, const std::shared_ptr<const Mdp>& mdp,
                                       const Reward& reward,
                                       const v1::PlanToTargetRequest& request) {
  IRD_RETURN_IF_ERROR(CheckSweep(*mdp));
  IRD_ASSIGN_OR_RETURN(const Target target, ToTarget(request));
  HeldTargetPlan held;
  IRD_ASSIGN_OR_RETURN(held.memory,
                       call.Reserve(TargetBytes(*mdp, target, reward.posterior.get())));
  const FeatureTable& features = mdp->features();
  if (reward.posterior == nullptr) {
    IRD_ASSIGN_OR_RETURN(held.counted, Within("reward", TabulateReward(*mdp, reward.literal)));
  } else {
    IRD_ASSIGN_OR_RETURN(const Belief belief, Belief::Create(reward.posterior, features));
    held.samples = CountingWeights(belief, features);
    held.counted = features.Tabulate(features.rows() * held.samples.colwise().mean().transpose());
  }
  IRD_ASSIGN_OR_RETURN(held.plan, PlanToTarget(mdp, held.counted, target, call.context()));
  return held;
}

void WriteOutcomes(const Mdp& mdp, const HeldTargetPlan& held,
                   const v1::PlanToTargetRequest& request, v1::PlanToTargetResponse& response) {
  const Outcomes& outcomes = held.plan.outcomes;
  response.set_expected_total(outcomes.occupancy.Total(mdp, held.counted));
  response.set_total_stddev(outcomes.total_stddev);
  response.set_lowest_total(held.plan.lowest_total);
  response.set_highest_total(held.plan.highest_total);
  response.set_sampled(outcomes.sampled);

  const Vector totals = outcomes.occupancy.FeatureTotals(mdp);
  WriteValues(mdp.features().Name(totals), *response.mutable_expected_features());
  if (held.samples.rows() > 0) {
    WriteSpread(SpreadOf(held.samples * totals), *response.mutable_posterior_total());
  }
  std::vector<double> actions(mdp.action_count());
  for (const StateAction& visit : outcomes.occupancy.visits) actions[visit.action] += visit.count;
  Assign(actions, *response.mutable_expected_actions());
  if (request.has_default_action()) {
    actions[request.default_action()] = 0;
    response.set_expected_departures(std::reduce(actions.begin(), actions.end()));
  }
  if (!request.include_final_states()) return;
  for (const Outcome& last : outcomes.occupancy.final_states) {
    v1::FinalState& added = *response.add_final_states();
    added.set_state(last.state);
    added.set_probability(last.probability);
  }
}

absl::Status NoPolicy(absl::string_view field) {
  return Invalid(field, "a learner acts on what it has collected so far, so it has no policy by ",
                 "step and state");
}

}  // namespace

absl::StatusOr<HeldPolicy> ComputeTargetPolicy(const Call& call,
                                               const std::shared_ptr<const Mdp>& mdp,
                                               const Reward& reward,
                                               const v1::PlanToTargetRequest& request) {
  if (request.has_learning()) return NoPolicy("learning");
  IRD_ASSIGN_OR_RETURN(HeldTargetPlan held, Compute(call, mdp, reward, request));
  return HeldPolicy{std::move(held.plan.policy), std::move(held.memory)};
}

absl::Status HandlePlanToTarget(Call& call, const v1::PlanToTargetRequest& request,
                                v1::PlanToTargetResponse& response) {
  if (request.has_learning() && request.include_policy()) return NoPolicy("include_policy");
  IRD_ASSIGN_OR_RETURN(const World world, ResolveWorld(call, request));
  IRD_ASSIGN_OR_RETURN(const Reward reward, ResolveReward(call, request.reward()));
  const Mdp& mdp = *world.mdp;
  if (request.include_policy()) IRD_RETURN_IF_ERROR(CheckPolicySize(mdp, /*compact=*/false));

  IRD_ASSIGN_OR_RETURN(const HeldTargetPlan held, Compute(call, world.mdp, reward, request));
  WriteOutcomes(mdp, held, request, response);
  if (!request.include_policy()) return absl::OkStatus();
  return WritePolicy(call, mdp, *held.plan.policy, /*compact=*/false, *response.mutable_policy());
}

}  // namespace ird::server
