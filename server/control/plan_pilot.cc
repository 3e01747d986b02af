// Steers a robot by a plan. After a change it plans the rest of the episode from where the robot
// is.
#include <algorithm>

#include "absl/strings/str_join.h"
#include "core/mdp/limits.h"
#include "core/routing/geometry.h"
#include "server/control/policy_pilot.h"
#include "server/convert/reward.h"
#include "server/handlers/plan.h"

namespace ird::server {
namespace {

// A plan that cannot arrive still has actions, which would keep the robot shuffling until the end.
std::optional<v1::Stop> Hindrance(const Mdp& world, const Plan& plan) {
  if (!plan.goal_probability || *plan.goal_probability >= 0.5) return std::nullopt;
  if (plan.fence && plan.fence->stopped) {
    v1::Stop stop = MakeStop(v1::Stop::REASON_UNFAMILIAR,
                             absl::StrCat("unfamiliar ground is in the way of the goal: ",
                                          absl::StrJoin(plan.fence->features, ", ")));
    Assign(plan.fence->features, *stop.mutable_unfamiliar_features());
    return stop;
  }
  const Grid& grid = *world.grid();
  const auto is_goal = [&](int state) { return grid.Is(state, Grid::kGoal); };
  if (std::ranges::any_of(FindReach(world, kMaxStates).states, is_goal)) return std::nullopt;
  return MakeStop(
      v1::Stop::REASON_NO_WAY,
      absl::StrCat("no way leads from ", Describe(grid, world.initial()[0].state), " to a goal"));
}

class PlanPilot final : public PolicyPilot {
 public:
  PlanPilot(Call& call, std::shared_ptr<const Mdp> mdp, Reward reward, const Risk& risk)
      : PolicyPilot(call, std::move(mdp), std::move(reward)), risk_(risk) {}

  using PolicyPilot::Open;

 private:
  absl::StatusOr<Course> Chart(std::shared_ptr<const Mdp> world) const override {
    IRD_ASSIGN_OR_RETURN(HeldPlan held, ComputePlan(call(), *world, reward(), risk_));
    Course course{.mdp = std::move(world),
                  .policy = held.plan.policy,
                  .memory = std::move(held.memory),
                  .state = *start()};
    course.stop = Hindrance(*course.mdp, held.plan);
    return course;
  }

  absl::StatusOr<Course> Rechart(int state, int step) const override {
    IRD_ASSIGN_OR_RETURN(auto world, Changed(state, mdp().horizon() - step));
    IRD_ASSIGN_OR_RETURN(Course course, Chart(std::move(world)));
    course.first_step = step;
    if (!course.stop && !course.mdp->grid()->Has(Grid::kGoal) && mdp().grid()->Has(Grid::kGoal)) {
      course.stop = MakeStop(v1::Stop::REASON_NO_WAY, "every goal is blocked");
    }
    return course;
  }

  const Risk risk_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Pilot>> MakePilot(Call& call, const v1::PlanRequest& task) {
  IRD_ASSIGN_OR_RETURN(const Risk risk, ToRisk(task.risk()));
  IRD_ASSIGN_OR_RETURN(World world, ResolveWorld(call, task));
  IRD_ASSIGN_OR_RETURN(Reward reward, ResolveReward(call, task.reward()));
  auto pilot = std::make_unique<PlanPilot>(call, std::move(world.mdp), std::move(reward), risk);
  IRD_RETURN_IF_ERROR(pilot->Open());
  return pilot;
}

}  // namespace ird::server
