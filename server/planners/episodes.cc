#include "server/planners/episodes.h"

#include "server/admission/cost.h"

namespace ird::server {
namespace {

absl::StatusOr<Episode> MakeEpisode(Call& call, Mdp mdp, const Reward& reward, const Risk& risk) {
  Episode episode{.mdp = std::move(mdp), .literal = reward.literal};
  if (reward.belief != nullptr) {
    IRD_ASSIGN_OR_RETURN(episode.model, RewardModel::Create(reward.belief, risk, call.context()));
  }
  return episode;
}

}  // namespace

absl::StatusOr<Episode> Episode::ForPlan(Call& call, const Setting& setting) {
  IRD_ASSIGN_OR_RETURN(Mdp mdp, AdmitEpisodes(*setting.world.world));
  Risk risk = setting.risk;
  if (!setting.baseline_given && mdp.lengths().back() != mdp.lengths().front()) {
    risk.baseline = Baseline::kTrainingFeaturesAsWritten;
  }
  return MakeEpisode(call, std::move(mdp), setting.reward, risk);
}

absl::StatusOr<Episode> Episode::ForTarget(Call& call, const Setting& setting) {
  IRD_ASSIGN_OR_RETURN(Mdp mdp, AdmitEpisodes(*setting.world.world));
  return MakeEpisode(call, std::move(mdp), setting.reward, RiskOfTarget(setting.risk));
}

absl::StatusOr<Plan> Episode::Solve(const Mdp& world, const Context& context) const {
  if (model) return PlanCautiously(world, *model, context);
  IRD_ASSIGN_OR_RETURN(const RewardTable table, Within("reward", TabulateReward(world, literal)));
  return PlanLiterally(world, table, context);
}

absl::StatusOr<TargetPlan> Episode::Solve(const Mdp& world, const Target& target,
                                          const Context& context) const {
  if (model) return PlanToTarget(world, *model, target, context);
  IRD_ASSIGN_OR_RETURN(RewardTable table, Within("reward", TabulateReward(world, literal)));
  return PlanToTarget(world, std::move(table), target, context);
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
