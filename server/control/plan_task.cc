// Steers a robot by a plan. After a change, plans the rest of the episode from where the robot is.
#include <algorithm>

#include "core/mdp/geometry.h"
#include "core/mdp/limits.h"
#include "core/planning/touches.h"
#include "server/control/policy_task.h"

namespace ird::server {
namespace {

constexpr double kLikely = 0.5;

// Returns a stop if the fence makes arrival unlikely, or no way leads to a goal. Such a plan still
// has actions, which would keep the robot shuffling until the episode ends.
std::optional<v1::Stop> StopIfHindered(const Mdp& world, const Plan& plan) {
  if (!plan.goal_probability || *plan.goal_probability >= kLikely) return std::nullopt;
  if (plan.fence && plan.fence->stopped) {
    return StopAtFence("unfamiliar ground is in the way of the goal: " + plan.fence->reason.text,
                       plan.fence->reason);
  }
  if (CanReachGoal(world, kMaxStates)) return std::nullopt;
  const int start = world.likeliest_start();
  return MakeStop(v1::Stop::REASON_NO_WAY,
                  absl::StrCat("no way leads from ",
                               world.grid() != nullptr ? Describe(*world.grid(), start)
                                                       : absl::StrCat("state ", start),
                               " to a goal"));
}

class PlanTask final : public PolicyTask {
 public:
  PlanTask(Setting setting, Episode episode) : PolicyTask(std::move(setting), std::move(episode)) {}

  using PolicyTask::Open;

 private:
  absl::StatusOr<Course> Solve(const Mdp& world, const Context& context) const override {
    IRD_ASSIGN_OR_RETURN(const Plan plan, episode().Solve(world, context));
    return Course{.mdp = world,
                  .policy = plan.policy,
                  .unfamiliar = plan.unfamiliar,
                  .stop = StopIfHindered(world, plan),
                  .is_best = true};
  }

  absl::StatusOr<Course> SolveAgain(const Mdp& rest, int step,
                                    const Context& context) const override {
    IRD_ASSIGN_OR_RETURN(Course course, Solve(rest, context));
    course.first_step = step;
    if (!course.stop && mdp().has_goal() && !rest.has_goal()) {
      course.stop = MakeStop(v1::Stop::REASON_NO_WAY, "every goal is blocked");
    }
    return course;
  }

  // The plan was checked only from its start. From `state`, it must still keep off unfamiliar
  // ground and be likely to arrive.
  absl::StatusOr<bool> StillHolds(const Course& course, int state, int step,
                                  const std::optional<Order>& last,
                                  const Context& context) const override {
    if (std::ranges::count(course.unfamiliar, 1) == 0) {
      bool foreseen = !mdp().has_goal();
      if (last) {
        course.mdp.ForEachOutcome(last->state, last->action,
                                  [&](int next, double /*chance*/) { foreseen |= next == state; });
      }
      if (foreseen) return true;
    }
    IRD_RETURN_IF_ERROR(context.Check());
    const Mdp here = course.mdp.From(state, course.mdp.horizon());
    IRD_ASSIGN_OR_RETURN(
        const Occupancy ahead,
        ComputeOccupancy(here, *course.policy, context, {.first_step = step - course.first_step}));
    const bool safe = !episode().model || Touches::Plain(here, course.unfamiliar).Expected(ahead) <=
                                              episode().model->risk().touch_tolerance;
    return safe && GoalProbability(here, ahead).value_or(1) >= kLikely;
  }
};

}  // namespace

absl::StatusOr<std::unique_ptr<Task>> MakeTask(Call& call, const v1::PlanRequest& request,
                                               const Setting* earlier) {
  if (request.explain()) return NotOnStreams("explain");
  if (request.include_policy()) return NotOnStreams("include_policy");
  if (request.include_uncertainty()) return NotOnStreams("include_uncertainty");
  IRD_ASSIGN_OR_RETURN(Setting setting,
                       ResolveSetting(call, SettingFields(request), RiskUse::kPlan, earlier));
  IRD_ASSIGN_OR_RETURN(Episode episode, Episode::ForPlan(call, setting));
  auto task = std::make_unique<PlanTask>(std::move(setting), std::move(episode));
  IRD_RETURN_IF_ERROR(task->Open(call));
  return task;
}

}  // namespace ird::server
