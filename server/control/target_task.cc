// Steers a robot by a policy that meets a target. The target is for a whole episode, and the server
// does not know what the robot has collected, so after a change it solves the whole episode again.
#include "server/admission/cost.h"
#include "server/control/policy_task.h"

namespace ird::server {
namespace {

class TargetTask final : public PolicyTask {
 public:
  TargetTask(Call& call, StoredWorld world, Mdp mdp, Objective objective, const Target& target)
      : PolicyTask(call, std::move(world), std::move(mdp), std::move(objective)), target_(target) {}

  using PolicyTask::Open;

 private:
  absl::StatusOr<Course> Solve(const Mdp& world) const override {
    IRD_ASSIGN_OR_RETURN(HeldTargetPlan held, ComputeTarget(call(), world, objective(), target_));
    return Course{world, std::move(held.plan.policy), std::move(held.plan.unfamiliar),
                  std::move(held.memory)};
  }

  absl::StatusOr<Course> SolveAgain(const Mdp& rest, int /*step*/) const override {
    Mdp whole = mdp();
    if (grid() != nullptr)
      whole = rest.From(Blocked(*start()) ? rest.likeliest_start() : *start(), mdp().horizon());
    absl::StatusOr<Course> course = Solve(whole);
    if (!absl::IsOutOfRange(course.status())) return course;
    Course stopped{
        .mdp = whole,
        .stop = MakeStop(v1::Stop::REASON_NO_WAY, std::string(course.status().message()))};
    if (!objective().model) return stopped;
    IRD_ASSIGN_OR_RETURN(Assessment assessment,
                         objective().model->Assess(whole.features().distinct(), call().context()));
    const Reason reason = ReportFence(whole, *objective().model, assessment.unfamiliar, {}).reason;
    if (reason.cause != Cause::kNone) stopped.stop = StopAtFence(stopped.stop->message(), reason);
    stopped.unfamiliar = std::move(assessment.unfamiliar);
    return stopped;
  }

  // The policy takes no barred action in any state.
  absl::StatusOr<bool> StillHolds(const Course& /*course*/, int /*state*/, int /*step*/,
                                  const std::optional<Order>& /*last*/) const override {
    return true;
  }

  const Target target_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Task>> MakeTask(Call& call, const v1::PlanToTargetRequest& request) {
  if (request.has_learning()) return NoPolicy("learning");
  if (request.include_policy()) return NotOnStreams("include_policy");
  if (request.include_final_states()) return NotOnStreams("include_final_states");
  IRD_ASSIGN_OR_RETURN(StoredWorld stored, ResolveWorld(call, request));
  IRD_ASSIGN_OR_RETURN(Objective objective, ResolveObjective(call, request));
  IRD_ASSIGN_OR_RETURN(Mdp mdp, AdmitEpisodes(*stored.world));
  IRD_ASSIGN_OR_RETURN(const Target target, ToTarget(request));
  auto task = std::make_unique<TargetTask>(call, std::move(stored), std::move(mdp),
                                           std::move(objective), target);
  IRD_RETURN_IF_ERROR(task->Open());
  return task;
}

}  // namespace ird::server
