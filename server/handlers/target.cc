#include "server/handlers/target.h"

#include <numeric>
#include <vector>

#include "server/convert/policy.h"
#include "server/convert/reward.h"
#include "server/planners/episodes.h"

namespace ird::server {
namespace {

void WriteOutcomes(const Mdp& mdp, const TargetPlan& plan, const v1::PlanToTargetRequest& request,
                   v1::PlanToTargetResponse& response) {
  const Outcomes& outcomes = plan.outcomes;
  response.set_expected_total(plan.expected_total);
  response.set_total_stddev(outcomes.occupancy.total_stddev);
  response.set_lowest_total(plan.lowest_total);
  response.set_highest_total(plan.highest_total);
  response.set_sampled(outcomes.sampled);

  const Vector totals = outcomes.occupancy.FeatureTotals(mdp);
  WriteValues(mdp.features().Name(totals), *response.mutable_expected_features());
  if (plan.posterior_total) WriteSpread(*plan.posterior_total, *response.mutable_posterior_total());
  if (plan.fence) WriteFenceReport(*plan.fence, *response.mutable_fence());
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

}  // namespace

absl::Status HandlePlanToTarget(Call& call, const v1::PlanToTargetRequest& request,
                                v1::PlanToTargetResponse& response) {
  if (request.has_learning() && request.include_policy()) return NoPolicy("include_policy");
  IRD_ASSIGN_OR_RETURN(const Setting setting,
                       ResolveSetting(call, SettingFields(request), RiskUse::kTarget));
  IRD_ASSIGN_OR_RETURN(const Episode episode, Episode::ForTarget(call, setting));
  const Mdp& mdp = episode.mdp;
  IRD_ASSIGN_OR_RETURN(const Target target, ToTarget(request));
  if (request.include_policy()) IRD_RETURN_IF_ERROR(CheckPolicySize(mdp, /*compact=*/false));

  IRD_ASSIGN_OR_RETURN(const TargetPlan plan, episode.Solve(mdp, target, call.context()));
  WriteOutcomes(mdp, plan, request, response);
  if (!request.include_policy()) return absl::OkStatus();
  return WritePolicy(call, mdp, *plan.policy, /*compact=*/false, *response.mutable_policy());
}

}  // namespace ird::server
