#include "core/planning/plan.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/status.h"
#include "core/mdp/checks.h"
#include "core/planning/cvar.h"
#include "core/planning/fence.h"
#include "core/planning/trajectory_cvar.h"

namespace ird {
namespace {

// The fence is said to stop a plan when it takes this much off the chance of a goal.
constexpr double kNoticeableChance = 0.05;

std::optional<double> GoalProbability(const Mdp& mdp, const Occupancy& occupancy) {
  if (mdp.grid() == nullptr || !mdp.grid()->Has(Grid::kGoal)) return std::nullopt;
  double total = 0;
  for (const auto& [state, chance] : occupancy.final_states) {
    if (mdp.grid()->Is(state, Grid::kGoal)) total += chance;
  }
  return std::min(total, 1.0);
}

absl::StatusOr<Plan> MaximizeReward(const Mdp& mdp, const RewardTable& reward, Fence& fence,
                                    const Context& context) {
  fence.Price(reward, reward);
  IRD_ASSIGN_OR_RETURN(Optimum optimum, fence.Solve(reward, context));
  Plan plan{.policy = std::move(optimum.policy), .objective = optimum.value};
  IRD_ASSIGN_OR_RETURN(plan.occupancy, Occupy(mdp, *plan.policy, context));
  return plan;
}

void Describe(const Mdp& mdp, Plan& plan) {
  plan.path = LikeliestPath(mdp, *plan.policy);
  plan.goal_probability = GoalProbability(mdp, plan.occupancy);
}

// What a plan would do if unfamiliar ground were as good as the best familiar ground, and an
// unfamiliar goal as good as the best training state.
absl::StatusOr<Plan> PlanAsIfFamiliar(const Mdp& mdp, const std::vector<uint8_t>& unfamiliar,
                                      RewardTable reward, double goal_reward,
                                      const Context& context) {
  const Grid& grid = *mdp.grid();
  const auto is_unfamiliar = [&](int state) { return unfamiliar[mdp.features().kind(state)] != 0; };
  double ground_reward = -HUGE_VAL;
  for (int state = 0; state < mdp.state_count(); ++state) {
    if (grid.flags()[state] != 0 || is_unfamiliar(state)) continue;
    ground_reward = std::max(ground_reward, reward.values[state]);
  }
  if (ground_reward == -HUGE_VAL) ground_reward = goal_reward - 1;
  for (int state = 0; state < mdp.state_count(); ++state) {
    if (!is_unfamiliar(state)) continue;
    reward.values[state] = grid.Is(state, Grid::kGoal) ? goal_reward : ground_reward;
  }
  return PlanLiterally(mdp, reward, context);
}

// The features to blame for the unfamiliar kinds whose `presence` is above 0.
std::vector<std::string> BlameAll(const Mdp& mdp, const Belief& belief,
                                  const std::vector<uint8_t>& unfamiliar, const Vector& presence) {
  constexpr int kMostKinds = 100;
  constexpr size_t kMostNames = 12;
  std::vector<std::string> names;
  for (int kind = 0, examined = 0; kind < presence.size() && examined < kMostKinds; ++kind) {
    if (unfamiliar[kind] == 0 || presence[kind] == 0) continue;
    ++examined;
    for (std::string& name : belief.Blame(mdp.features().rows().row(kind))) {
      if (names.size() < kMostNames && std::ranges::count(names, name) == 0) {
        names.push_back(std::move(name));
      }
    }
  }
  return names;
}

}  // namespace

absl::StatusOr<Plan> PlanLiterally(const Mdp& mdp, const RewardTable& reward,
                                   const Context& context) {
  IRD_RETURN_IF_ERROR(mdp.CheckEpisodic());
  Fence keep_out(mdp, {});
  IRD_ASSIGN_OR_RETURN(Plan plan, MaximizeReward(mdp, reward, keep_out, context));
  if (!keep_out.empty()) plan.objective = plan.occupancy.Total(mdp, reward);
  Describe(mdp, plan);
  return plan;
}

absl::StatusOr<Plan> PlanCautiously(const Mdp& mdp, const Belief& belief, const Risk& risk,
                                    const Context& context) {
  IRD_RETURN_IF_ERROR(CheckFraction(risk.alpha, "risk.alpha"));
  IRD_RETURN_IF_ERROR(mdp.CheckEpisodic());
  IRD_ASSIGN_OR_RETURN(const Vector offsets, belief.posterior().Offsets(risk.baseline, context));
  if (risk.fence) IRD_RETURN_IF_ERROR(belief.CheckFence());
  const FeatureTable& features = mdp.features();
  IRD_ASSIGN_OR_RETURN(const Vector by_kind,
                       CvarOfRows(features.rows(), belief.weights(), offsets, risk.alpha, context));
  RewardTable reward = features.Tabulate(by_kind);
  const auto unfamiliar = risk.fence ? belief.Unfamiliar(features.rows()) : std::vector<uint8_t>();
  Fence fence(mdp, unfamiliar);
  IRD_ASSIGN_OR_RETURN(Plan plan, risk.scope == RiskScope::kStep
                                      ? MaximizeReward(mdp, reward, fence, context)
                                      : MaximizeTrajectoryCvar(mdp, belief.weights(), offsets,
                                                               risk.alpha, fence, context));
  Describe(mdp, plan);
  if (!risk.fence) return plan;

  FenceReport& report = plan.fence.emplace();
  report.unfamiliar_state_count = static_cast<int>(UnfamiliarStates(mdp, unfamiliar).size());
  report.expected_touches = fence.ExpectedTouches(plan.occupancy);
  if (report.unfamiliar_state_count > 0 &&
      plan.goal_probability.value_or(1) < 1 - kNoticeableChance) {
    const double goal_reward = Cvar(belief.best_rewards() - offsets, risk.alpha);
    IRD_ASSIGN_OR_RETURN(const Plan bold, PlanAsIfFamiliar(mdp, unfamiliar, std::move(reward),
                                                           goal_reward, context));
    report.stopped = *bold.goal_probability > *plan.goal_probability + kNoticeableChance;
    if (report.stopped) {
      report.features = BlameAll(mdp, belief, unfamiliar, bold.occupancy.KindLengths(mdp));
    }
  }
  if (report.features.empty())
    report.features = BlameAll(mdp, belief, unfamiliar, features.counts());
  return plan;
}

}  // namespace ird
