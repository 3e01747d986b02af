#include "server/handlers/plan.h"

#include "core/planning/explanation.h"
#include "core/planning/score.h"
#include "server/convert/policy.h"
#include "server/convert/reward.h"
#include "server/planners/trip_analysis.h"

namespace ird::server {
namespace {

void WritePlan(const Episode& episode, const Plan& plan, v1::PlanResponse& response) {
  const Mdp& mdp = episode.mdp;
  const auto in_samples_units = [&](double value) {
    return episode.model ? episode.model->belief()->posterior->InSamplesUnits(value) : value;
  };
  Assign(plan.path.states, *response.mutable_states());
  Assign(plan.path.actions, *response.mutable_actions());
  response.set_objective(in_samples_units(plan.objective));
  response.set_optimality_gap(in_samples_units(plan.optimality_gap));
  WriteValues(mdp.features().Name(plan.occupancy.FeatureTotals(mdp)),
              *response.mutable_expected_features());
  if (plan.goal_probability) response.set_goal_probability(*plan.goal_probability);
  if (plan.fence) WriteFenceReport(*plan.fence, *response.mutable_fence());
}

v1::RiskDriver::Cause CauseMessage(Cause cause) {
  switch (cause) {
    case Cause::kForbidden:
      return v1::RiskDriver::CAUSE_FORBIDDEN;
    case Cause::kUnseen:
      return v1::RiskDriver::CAUSE_UNSEEN;
    case Cause::kNoData:
      return v1::RiskDriver::CAUSE_NO_DATA;
    case Cause::kOutOfRange:
      return v1::RiskDriver::CAUSE_OUT_OF_RANGE;
    case Cause::kUnclassified:
      return v1::RiskDriver::CAUSE_UNCLASSIFIED;
    case Cause::kNewCombination:
      return v1::RiskDriver::CAUSE_NEW_COMBINATION;
    case Cause::kNone:
      break;
  }
  return v1::RiskDriver::CAUSE_UNCERTAIN;
}

absl::Status WriteExplanation(Call& call, const Mdp& mdp, const Plan& plan,
                              const RewardModel& model, v1::Explanation& message) {
  IRD_ASSIGN_OR_RETURN(const Explanation explanation,
                       Explain(mdp, model, plan.occupancy, call.context()));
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

absl::Status WriteUncertainty(Call& call, const Mdp& mdp, const RewardModel& model,
                              v1::Uncertainty& message) {
  IRD_RETURN_IF_ERROR(call.context().MakeRoom(24 * int64_t{mdp.state_count()}));
  IRD_ASSIGN_OR_RETURN(const Uncertainty uncertainty,
                       MapUncertainty(mdp, model.belief(), call.context()));
  Assign(uncertainty.deviations, *message.mutable_deviations());
  message.set_familiar_limit(uncertainty.familiar_limit);
  Assign(uncertainty.unfamiliar_states, *message.mutable_unfamiliar_states());
  return absl::OkStatus();
}

absl::Status WriteWrittenReturns(Call& call, const Setting& setting, const Mdp& mdp,
                                 const Plan& plan, v1::PlanResponse& response) {
  const std::optional<Vector> weights =
      WrittenWeights(*setting.reward.belief->posterior, mdp.features());
  if (!weights) return absl::OkStatus();
  const std::string key = setting.world.uid.empty() ? ""
                                                    : absl::StrCat("literal ", setting.world.uid,
                                                                   setting.reward.posterior_uid);
  IRD_ASSIGN_OR_RETURN(
      const auto literal, call.CachedInForeground<double>(key, [&](Call& call) -> Shared<double> {
        IRD_ASSIGN_OR_RETURN(const double value, LiteralReturn(mdp, *weights, call.context()));
        return std::make_shared<const double>(value);
      }));
  response.mutable_written()->set_plan(plan.occupancy.FeatureTotals(mdp).dot(*weights));
  response.mutable_written()->set_literal(*literal);
  return absl::OkStatus();
}

}  // namespace

absl::Status HandlePlan(Call& call, const v1::PlanRequest& request, v1::PlanResponse& response) {
  IRD_ASSIGN_OR_RETURN(const Setting setting,
                       ResolveSetting(call, SettingFields(request), RiskUse::kPlan));
  IRD_ASSIGN_OR_RETURN(const Episode episode, Episode::ForPlan(call, setting));
  const Mdp& mdp = episode.mdp;
  if (!episode.model && (request.explain() || request.include_uncertainty())) {
    return Invalid(request.explain() ? "explain" : "include_uncertainty",
                   "needs `reward.posterior`, since a literal reward has no uncertainty");
  }
  if (request.include_policy()) IRD_RETURN_IF_ERROR(CheckPolicySize(mdp, request.compact_policy()));

  IRD_ASSIGN_OR_RETURN(Plan plan, episode.Solve(mdp, call.context()));
  WritePlan(episode, plan, response);
  if (request.include_policy()) {
    IRD_RETURN_IF_ERROR(
        WritePolicy(call, mdp, *plan.policy, request.compact_policy(), *response.mutable_policy()));
  }
  plan.policy.reset();  // Frees memory, since an explanation computes another policy.
  if (!episode.model) return absl::OkStatus();
  const RewardModel& model = *episode.model;
  if (plan.fence && plan.fence->unfamiliar_state_count > 0) {
    QueueEpisodeAnalysis(call, setting, episode, mdp,
                         plan.fence->stopped ? std::nullopt : std::optional(plan.path));
  }
  IRD_RETURN_IF_ERROR(WriteWrittenReturns(call, setting, mdp, plan, response));

  Assign(model.belief()->UnseenFeatures(mdp.features()), *response.mutable_unseen_features());
  Assign(OverpricedFeatures(mdp, model), *response.mutable_overpriced_features());
  if (request.explain()) {
    IRD_RETURN_IF_ERROR(WriteExplanation(call, mdp, plan, model, *response.mutable_explanation()));
  }
  if (!request.include_uncertainty()) return absl::OkStatus();
  return WriteUncertainty(call, mdp, model, *response.mutable_uncertainty());
}

}  // namespace ird::server
