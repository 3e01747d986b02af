#include "core/target/target.h"

#include <cmath>
#include <utility>

#include "base/status.h"
#include "core/mdp/checks.h"
#include "core/mdp/soft_policy.h"
#include "core/planning/touches.h"
#include "core/target/departures.h"
#include "core/target/limit_policy.h"
#include "core/target/range.h"
#include "core/target/tilt.h"

namespace ird {
namespace {

absl::Status CheckTarget(const Mdp& mdp, const Target& target) {
  if (!std::isfinite(target.total)) return Invalid("target", target.total, " is not finite");
  if (target.default_action) {
    IRD_RETURN_IF_ERROR(
        CheckRange(*target.default_action, 0, mdp.action_count() - 1, "default_action"));
  }
  return target.learning ? Within("learning", target.learning->Check(mdp)) : absl::OkStatus();
}

absl::StatusOr<std::shared_ptr<const Policy>> MostEntropy(const Mdp& mdp, const Quantity& quantity,
                                                          const TotalRange& range, double target,
                                                          const Context& context) {
  IRD_ASSIGN_OR_RETURN(const Tilt tilt, FindTilt(mdp, quantity, range, target, context));
  if (std::isfinite(tilt.lambda)) return SoftPolicy(mdp, quantity.Scaled(tilt.lambda), context);
  return LimitPolicy(mdp, quantity.Scaled(std::copysign(1, tilt.lambda)), context);
}

absl::StatusOr<TargetPlan> Meet(const Mdp& mdp, RewardTable reward, const Touches& touches,
                                const Target& target, const Context& context) {
  IRD_RETURN_IF_ERROR(CheckTarget(mdp, target));
  Quantity quantity{std::move(reward)};
  IRD_ASSIGN_OR_RETURN(quantity.barred, touches.BarredActions(context));
  IRD_ASSIGN_OR_RETURN(const TotalRange range, TotalRange::Of(mdp, quantity, context));
  IRD_ASSIGN_OR_RETURN(const double total, range.Admit(target.total));
  TargetPlan plan = {.lowest_total = range.lowest().value, .highest_total = range.highest().value};
  if (target.learning) {
    IRD_ASSIGN_OR_RETURN(plan.outcomes, Learn(mdp, quantity, total, *target.learning, context));
  } else {
    IRD_ASSIGN_OR_RETURN(plan.policy, target.default_action
                                          ? FewestDepartures(mdp, quantity, range, total,
                                                             *target.default_action, context)
                                          : MostEntropy(mdp, quantity, range, total, context));
    IRD_ASSIGN_OR_RETURN(plan.outcomes.occupancy, ComputeOccupancy(mdp, *plan.policy, context,
                                                                   {.counted = &quantity.reward}));
  }
  plan.expected_total = plan.outcomes.occupancy.Total(mdp, quantity.reward);
  return plan;
}

}  // namespace

absl::StatusOr<TargetPlan> PlanToTarget(const Mdp& mdp, RewardTable reward, const Target& target,
                                        const Context& context) {
  return Meet(mdp, std::move(reward), Touches(mdp), target, context);
}

Risk RiskOfTarget(Risk risk) {
  risk.alpha = 0;
  risk.baseline = Baseline::kAsWritten;
  return risk;
}

absl::StatusOr<TargetPlan> PlanToTarget(const Mdp& mdp, const RewardModel& model,
                                        const Target& target, const Context& context) {
  if (mdp.site() != nullptr) IRD_RETURN_IF_ERROR(model.CheckLayers(*mdp.site()));
  const FeatureTable& features = mdp.features();
  IRD_ASSIGN_OR_RETURN(Assessment assessment, model.Assess(features.distinct(), context));
  absl::StatusOr<TargetPlan> plan =
      Meet(mdp, features.Tabulate(assessment.rewards), Touches(mdp, model, assessment.unfamiliar),
           target, context);
  if (absl::IsOutOfRange(plan.status())) {
    const Reason reason = ReportFence(mdp, model, assessment.unfamiliar, {}).reason;
    if (reason.cause == Cause::kNone) return plan;
    return Because("TARGET_OUT_OF_REACH",
                   Reword(plan.status(), plan.status().message(),
                          ", keeping off unfamiliar ground: ", reason.text),
                   reason.features);
  }
  IRD_RETURN_IF_ERROR(plan.status());
  const Occupancy& occupancy = plan->outcomes.occupancy;
  IRD_ASSIGN_OR_RETURN(const SampleRewards rewards, model.BySample(features.distinct(), context));
  plan->posterior_total = SpreadOf(rewards.Returns(occupancy.KindLengths(mdp)));
  if (model.risk().fence) plan->fence = ReportFence(mdp, model, assessment.unfamiliar, occupancy);
  plan->unfamiliar = std::move(assessment.unfamiliar);
  return plan;
}

}  // namespace ird
