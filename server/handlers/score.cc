#include "server/handlers/score.h"

#include "core/planning/score.h"
#include "server/planners/episodes.h"

namespace ird::server {

absl::Status HandleScorePolicy(Call& call, const v1::ScorePolicyRequest& request,
                               v1::ScorePolicyResponse& response) {
  if (request.risk().scope() == v1::RISK_SCOPE_STEP || request.risk().has_touch_tolerance()) {
    return Invalid(request.risk().has_touch_tolerance() ? "risk.touch_tolerance" : "risk.scope",
                   "does not apply to a score, which is of the policy's return as a whole");
  }
  IRD_ASSIGN_OR_RETURN(const Setting setting,
                       ResolveSetting(call, SettingFields(request), RiskUse::kPlan));
  IRD_ASSIGN_OR_RETURN(const Episode episode, Episode::ForPlan(call, setting));
  const Mdp& mdp = episode.mdp;
  IRD_ASSIGN_OR_RETURN(const auto policy,
                       Within("policy", BorrowPolicy(mdp, request.policy().action_probabilities(),
                                                     request.policy().actions())));
  IRD_ASSIGN_OR_RETURN(const Occupancy occupancy, ComputeOccupancy(mdp, *policy, call.context()));
  const Vector totals = occupancy.FeatureTotals(mdp);
  WriteValues(mdp.features().Name(totals), *response.mutable_expected_features());
  if (const auto chance = GoalProbability(mdp, occupancy)) response.set_goal_probability(*chance);

  Score score;
  if (episode.model) {
    IRD_ASSIGN_OR_RETURN(score, ScoreOccupancy(mdp, *episode.model, occupancy, call.context()));
    if (const auto weights = WrittenWeights(*setting.reward.belief->posterior, mdp.features()))
      response.set_written_return(totals.dot(*weights));
  } else {
    IRD_ASSIGN_OR_RETURN(const RewardTable table,
                         Within("reward", TabulateReward(mdp, episode.literal)));
    score.cvar = occupancy.Total(mdp, table);
    score.returns = SpreadOf(Vector::Constant(1, score.cvar));
  }
  WriteSpread(score.returns, *response.mutable_returns());
  response.set_cvar(score.cvar);
  if (score.fence) WriteFenceReport(*score.fence, *response.mutable_fence());
  return absl::OkStatus();
}

}  // namespace ird::server
