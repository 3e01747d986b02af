// Steers a robot by a policy that meets a target. The target is for a whole episode, and the server
// does not know what the robot has collected, so after a change it solves the whole episode again.
#include "server/control/policy_task.h"

namespace ird::server {
namespace {

class TargetTask final : public PolicyTask {
 public:
  TargetTask(Setting setting, Episode episode, const Target& target)
      : PolicyTask(std::move(setting), std::move(episode)), target_(target) {}

  using PolicyTask::Open;

 private:
  absl::StatusOr<Course> Solve(const Mdp& world, const Context& context) const override {
    IRD_ASSIGN_OR_RETURN(TargetPlan plan, episode().Solve(world, target_, context));
    return Course{world, std::move(plan.policy), std::move(plan.unfamiliar)};
  }

  absl::StatusOr<Course> SolveAgain(const Mdp& rest, int /*step*/,
                                    const Context& context) const override {
    const int first = start()->state;
    Mdp whole = mdp();
    if (grid() != nullptr)
      whole = rest.From(Blocked(first) ? rest.likeliest_start() : first, mdp().horizon());
    absl::StatusOr<Course> course = Solve(whole, context);
    if (!absl::IsOutOfRange(course.status())) return course;
    Course stopped{.mdp = whole,
                   .stop = MakeStop(v1::Stop::REASON_NO_WAY, course.status().message())};
    if (!episode().model) return stopped;
    IRD_ASSIGN_OR_RETURN(Assessment assessment,
                         episode().model->Assess(whole.features().distinct(), context));
    const Reason reason = ReportFence(whole, *episode().model, assessment.unfamiliar, {}).reason;
    if (reason.cause != Cause::kNone) stopped.stop = StopAtFence(stopped.stop->message(), reason);
    stopped.unfamiliar = std::move(assessment.unfamiliar);
    return stopped;
  }

  // The policy avoids barred actions in every state, so it holds wherever the robot strays.
  absl::StatusOr<bool> StillHolds(const Course& /*course*/, int /*state*/, int /*step*/,
                                  const std::optional<Order>& /*last*/,
                                  const Context& /*context*/) const override {
    return true;
  }

  const Target target_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Task>> MakeTask(Call& call, const v1::PlanToTargetRequest& request,
                                               const Setting* earlier) {
  if (request.has_learning()) return NoPolicy("learning");
  if (request.include_policy()) return NotOnStreams("include_policy");
  if (request.include_final_states()) return NotOnStreams("include_final_states");
  IRD_ASSIGN_OR_RETURN(Setting setting,
                       ResolveSetting(call, SettingFields(request), RiskUse::kTarget, earlier));
  IRD_ASSIGN_OR_RETURN(Episode episode, Episode::ForTarget(call, setting));
  IRD_ASSIGN_OR_RETURN(const Target target, ToTarget(request));
  auto task = std::make_unique<TargetTask>(std::move(setting), std::move(episode), target);
  IRD_RETURN_IF_ERROR(task->Open(call));
  return task;
}

}  // namespace ird::server
