#include "core/target/target.h"

#include <cmath>

#include "base/status.h"
#include "core/mdp/checks.h"
#include "core/planning/soft_policy.h"
#include "core/target/departures.h"
#include "core/target/limit_policy.h"
#include "core/target/range.h"
#include "core/target/tilt.h"

namespace ird {
namespace {

absl::Status CheckTarget(const Mdp& mdp, const Target& target) {
  IRD_RETURN_IF_ERROR(mdp.CheckEpisodic());
  if (!std::isfinite(target.total)) return Invalid("target", target.total, " is not finite");
  if (target.default_action) {
    IRD_RETURN_IF_ERROR(
        CheckRange(*target.default_action, 0, mdp.action_count() - 1, "default_action"));
  }
  return target.learning ? Within("learning", target.learning->Check(mdp)) : absl::OkStatus();
}

absl::StatusOr<std::shared_ptr<const Policy>> MostEntropy(const std::shared_ptr<const Mdp>& mdp,
                                                          const RewardTable& reward,
                                                          const TotalRange& range, double target,
                                                          const Context& context) {
  IRD_ASSIGN_OR_RETURN(const Tilt tilt, FindTilt(*mdp, reward, range, target, context));
  if (std::isfinite(tilt.lambda)) return SoftPolicy(mdp, Scale(reward, tilt.lambda), context);
  return LimitPolicy(mdp, Scale(reward, std::copysign(1, tilt.lambda)), context);
}

}  // namespace

absl::StatusOr<TargetPlan> PlanToTarget(const std::shared_ptr<const Mdp>& mdp,
                                        const RewardTable& reward, const Target& target,
                                        const Context& context) {
  IRD_RETURN_IF_ERROR(CheckTarget(*mdp, target));
  IRD_ASSIGN_OR_RETURN(const TotalRange range, TotalRange::Of(*mdp, reward, context));
  IRD_ASSIGN_OR_RETURN(const double total, range.Admit(target.total));
  TargetPlan plan = {.lowest_total = range.lowest().value, .highest_total = range.highest().value};
  if (target.learning) {
    IRD_ASSIGN_OR_RETURN(plan.outcomes, Learn(*mdp, reward, total, *target.learning, context));
    return plan;
  }
  IRD_ASSIGN_OR_RETURN(plan.policy, target.default_action
                                        ? FewestDepartures(*mdp, reward, range, total,
                                                           *target.default_action, context)
                                        : MostEntropy(mdp, reward, range, total, context));
  IRD_ASSIGN_OR_RETURN(plan.outcomes, Follow(*mdp, *plan.policy, reward, context));
  return plan;
}

}  // namespace ird
