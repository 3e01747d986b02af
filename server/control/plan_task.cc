// Steers a robot by a plan. After a change it plans the rest of the episode from where the robot
// is.
#include <algorithm>

#include "core/mdp/limits.h"
#include "core/planning/touches.h"
#include "core/routing/geometry.h"
#include "server/admission/cost.h"
#include "server/control/policy_task.h"

namespace ird::server {
namespace {

constexpr double kLikely = 0.5;

// A plan that cannot arrive still has actions, which would keep the robot shuffling until the end.
std::optional<v1::Stop> Hindrance(const Mdp& world, const Plan& plan) {
  if (!plan.goal_probability || *plan.goal_probability >= kLikely) return std::nullopt;
  if (plan.fence && plan.fence->stopped) {
    return StopAtFence("unfamiliar ground is in the way of the goal: " + plan.fence->reason.text,
                       plan.fence->reason);
  }
  const Grid& grid = *world.grid();
  const auto is_goal = [&](int state) { return grid.Is(state, Grid::kGoal); };
  if (std::ranges::any_of(FindReach(world, kMaxStates).states, is_goal)) return std::nullopt;
  return MakeStop(
      v1::Stop::REASON_NO_WAY,
      absl::StrCat("no way leads from ", Describe(grid, world.initial()[0].state), " to a goal"));
}

class PlanTask final : public PolicyTask {
 public:
  PlanTask(Call& call, StoredWorld world, Mdp mdp, Objective objective)
      : PolicyTask(call, std::move(world), std::move(mdp), std::move(objective)) {}

  using PolicyTask::Open;

 private:
  absl::StatusOr<Course> Solve(const Mdp& world) const override {
    IRD_ASSIGN_OR_RETURN(HeldPlan held, ComputePlan(call(), world, objective()));
    return Course{world, held.plan.policy, held.plan.unfamiliar, std::move(held.memory),
                  Hindrance(world, held.plan)};
  }

  absl::StatusOr<Course> SolveAgain(const Mdp& rest, int step) const override {
    IRD_ASSIGN_OR_RETURN(Course course, Solve(rest));
    course.first_step = step;
    if (!course.stop && grid() != nullptr && grid()->Has(Grid::kGoal) &&
        !rest.grid()->Has(Grid::kGoal)) {
      course.stop = MakeStop(v1::Stop::REASON_NO_WAY, "every goal is blocked");
    }
    return course;
  }

  // The plan was judged from its start. From here it must still keep off the fence, and arrive.
  absl::StatusOr<bool> StillHolds(const Course& course, int state, int step,
                                  const std::optional<Order>& last) const override {
    if (std::ranges::count(course.unfamiliar, 1) == 0) {
      bool foreseen = grid() == nullptr || !grid()->Has(Grid::kGoal);
      if (last) {
        course.mdp.ForEachOutcome(last->state, last->action,
                                  [&](int next, double /*chance*/) { foreseen |= next == state; });
      }
      if (foreseen) return true;
    }
    const Mdp here = course.mdp.From(state, course.mdp.horizon());
    IRD_ASSIGN_OR_RETURN(const Occupancy ahead, Occupy(here, *course.policy, call().context(),
                                                       {.first_step = step - course.first_step}));
    const bool safe =
        !objective().model || Touches::Plain(here, course.unfamiliar).Expected(ahead) <=
                                  objective().model->risk().touch_tolerance;
    return safe && GoalProbability(here, ahead).value_or(1) >= kLikely;
  }
};

}  // namespace

absl::StatusOr<std::unique_ptr<Task>> MakeTask(Call& call, const v1::PlanRequest& request) {
  if (request.explain()) return NotOnStreams("explain");
  if (request.include_policy()) return NotOnStreams("include_policy");
  if (request.include_uncertainty()) return NotOnStreams("include_uncertainty");
  IRD_ASSIGN_OR_RETURN(StoredWorld stored, ResolveWorld(call, request));
  IRD_ASSIGN_OR_RETURN(Mdp mdp, AdmitEpisodes(*stored.world));
  IRD_ASSIGN_OR_RETURN(Objective objective, ResolveObjective(call, request, mdp));
  auto task =
      std::make_unique<PlanTask>(call, std::move(stored), std::move(mdp), std::move(objective));
  IRD_RETURN_IF_ERROR(task->Open());
  return task;
}

}  // namespace ird::server
