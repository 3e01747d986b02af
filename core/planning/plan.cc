#include "core/planning/plan.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/status.h"
#include "core/planning/touches.h"
#include "core/planning/trajectory_cvar.h"

namespace ird {
namespace {

// The fence is said to stop a plan when it takes this much off the chance of a goal.
constexpr double kNoticeableChance = 0.05;

absl::StatusOr<Plan> MaximizeReward(const Mdp& mdp, const RewardTable& reward,
                                    const Touches& touches, const Context& context) {
  Plan plan;
  const auto attempt = [&](double penalty) -> absl::StatusOr<const Occupancy*> {
    plan = {};  // So that only one policy is in memory.
    IRD_ASSIGN_OR_RETURN(Optimum optimum, touches.Solve(reward, penalty, context));
    IRD_ASSIGN_OR_RETURN(plan.occupancy, ComputeOccupancy(mdp, *optimum.policy, context));
    plan.policy = std::move(optimum.policy);
    plan.objective = touches.empty() ? optimum.value : plan.occupancy.Total(mdp, reward);
    return &plan.occupancy;
  };
  IRD_RETURN_IF_ERROR(touches.RaisePenalty(reward, reward, attempt, context));
  return plan;
}

void Describe(const Mdp& mdp, Plan& plan) {
  plan.path = LikeliestPath(mdp, *plan.policy);
  plan.goal_probability = GoalProbability(mdp, plan.occupancy);
}

// Plans as if unfamiliar ground were as good as the best familiar ground, and an unfamiliar goal
// were worth `goal_reward`. A tabular world uses the median familiar ground instead, since the best
// may be the very step that the task pays for.
absl::StatusOr<Plan> PlanAsIfFamiliar(const Mdp& mdp, Assessment assessment, double goal_reward,
                                      const Context& context) {
  const FeatureTable& features = mdp.features();
  const std::vector<Role>& roles = features.distinct().roles;
  Vector ground = features.counts();
  for (int kind = 0; kind < ground.size(); ++kind) {
    if (assessment.unfamiliar[kind] != 0 || roles[kind] != Role::kGround) ground[kind] = 0;
  }
  const double ground_reward =
      ground.isZero(0) ? goal_reward - 1
      : mdp.grid() != nullptr
          ? (ground.array() > 0).select(assessment.rewards, -HUGE_VAL).maxCoeff()
          : WeightedQuantile(assessment.rewards, ground, 0.5);
  for (int kind = 0; kind < ground.size(); ++kind) {
    if (assessment.unfamiliar[kind] != 0)
      assessment.rewards[kind] = roles[kind] == Role::kGoal ? goal_reward : ground_reward;
  }
  return PlanLiterally(mdp, features.Tabulate(assessment.rewards), context);
}

// Merges the reasons of the unfamiliar kinds whose `presence` is above 0.
Reason WhyAll(const Mdp& mdp, const RewardModel& model, const std::vector<uint8_t>& unfamiliar,
              const Vector& presence) {
  std::vector<int> kinds;
  for (int kind = 0; kind < presence.size(); ++kind) {
    if (unfamiliar[kind] != 0 && presence[kind] > 0) kinds.push_back(kind);
  }
  return model.WhyAll(mdp.features().distinct(), kinds);
}

}  // namespace

std::optional<double> GoalProbability(const Mdp& mdp, const Occupancy& occupancy) {
  if (!mdp.has_goal()) return std::nullopt;
  double total = 0;
  for (const auto& [state, chance] : occupancy.final_states) {
    if (mdp.is_goal(state)) total += chance;
  }
  return std::min(total, 1.0);
}

FenceReport ReportFence(const Mdp& mdp, const RewardModel& model,
                        const std::vector<uint8_t>& unfamiliar, const Occupancy& occupancy) {
  const std::vector<int32_t> states = UnfamiliarStates(mdp, unfamiliar);
  const int start = mdp.likeliest_start();
  return {.unfamiliar_state_count = static_cast<int>(states.size()),
          .expected_touches = Touches::Plain(mdp, unfamiliar).Expected(occupancy),
          .escaping =
              IsTrespassing(mdp, unfamiliar, start) && std::ranges::binary_search(states, start),
          .reason = WhyAll(mdp, model, unfamiliar, mdp.features().counts())};
}

absl::StatusOr<Plan> PlanLiterally(const Mdp& mdp, const RewardTable& reward,
                                   const Context& context) {
  IRD_ASSIGN_OR_RETURN(Plan plan, MaximizeReward(mdp, reward, Touches(mdp), context));
  Describe(mdp, plan);
  return plan;
}

absl::StatusOr<Path> PathAsIfFamiliar(const Mdp& mdp, const RewardModel& anywhere,
                                      const Context& context) {
  const RewardModel model = anywhere.ForEpisodes(mdp);
  IRD_ASSIGN_OR_RETURN(Assessment assessment, model.Assess(mdp.features().distinct(), context));
  IRD_ASSIGN_OR_RETURN(Plan plan,
                       PlanAsIfFamiliar(mdp, std::move(assessment), model.BestReward(), context));
  return std::move(plan.path);
}

absl::StatusOr<Plan> PlanCautiously(const Mdp& mdp, const RewardModel& anywhere,
                                    const Context& context) {
  const RewardModel model = anywhere.ForEpisodes(mdp);
  if (mdp.site() != nullptr) IRD_RETURN_IF_ERROR(model.CheckLayers(*mdp.site()));
  IRD_ASSIGN_OR_RETURN(Assessment assessment, model.Assess(mdp.features().distinct(), context));
  IRD_RETURN_IF_ERROR(context.MakeRoom(mdp.table_bytes()));
  const RewardTable reward = mdp.features().Tabulate(assessment.rewards);
  const Touches touches(mdp, model, assessment.unfamiliar);
  IRD_ASSIGN_OR_RETURN(Plan plan, model.risk().scope == RiskScope::kStep
                                      ? MaximizeReward(mdp, reward, touches, context)
                                      : MaximizeTrajectoryCvar(mdp, model, touches, context));
  Describe(mdp, plan);
  plan.unfamiliar = assessment.unfamiliar;
  if (!model.risk().fence) return plan;

  FenceReport& report =
      plan.fence.emplace(ReportFence(mdp, model, plan.unfamiliar, plan.occupancy));
  if (report.unfamiliar_state_count > 0 &&
      plan.goal_probability.value_or(1) < 1 - kNoticeableChance) {
    IRD_ASSIGN_OR_RETURN(const Plan bold,
                         PlanAsIfFamiliar(mdp, std::move(assessment), model.BestReward(), context));
    report.stopped = *bold.goal_probability > *plan.goal_probability + kNoticeableChance;
    Reason in_the_way = WhyAll(mdp, model, plan.unfamiliar, bold.occupancy.KindLengths(mdp));
    if (report.stopped && in_the_way.cause != Cause::kNone) report.reason = std::move(in_the_way);
  }
  return plan;
}

}  // namespace ird
