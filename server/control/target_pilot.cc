// Steers a robot by a policy that meets a target. The target is for a whole episode, and the server
// does not know what the robot has collected, so after a change it solves the whole episode again.
#include "server/control/policy_pilot.h"
#include "server/handlers/target.h"

namespace ird::server {
namespace {

class TargetPilot final : public PolicyPilot {
 public:
  TargetPilot(Call& call, std::shared_ptr<const Mdp> mdp, Reward reward,
              v1::PlanToTargetRequest task)
      : PolicyPilot(call, std::move(mdp), std::move(reward)), task_(std::move(task)) {
    task_.clear_world();
    task_.clear_reward();
  }

  using PolicyPilot::Open;

 private:
  absl::StatusOr<Course> Chart(std::shared_ptr<const Mdp> world) const override {
    IRD_ASSIGN_OR_RETURN(HeldPolicy held, ComputeTargetPolicy(call(), world, reward(), task_));
    return Course{.mdp = std::move(world),
                  .policy = std::move(held.policy),
                  .memory = std::move(held.memory)};
  }

  absl::StatusOr<Course> Rechart(int state, int /*step*/) const override {
    IRD_ASSIGN_OR_RETURN(auto world,
                         Changed(Blocked(*start()) ? state : *start(), mdp().horizon()));
    absl::StatusOr<Course> course = Chart(std::move(world));
    if (!absl::IsOutOfRange(course.status())) return course;
    return Course{.stop =
                      MakeStop(v1::Stop::REASON_NO_WAY, std::string(course.status().message()))};
  }

  v1::PlanToTargetRequest task_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Pilot>> MakePilot(Call& call, const v1::PlanToTargetRequest& task) {
  IRD_ASSIGN_OR_RETURN(World world, ResolveWorld(call, task));
  IRD_ASSIGN_OR_RETURN(Reward reward, ResolveReward(call, task.reward()));
  auto pilot = std::make_unique<TargetPilot>(call, std::move(world.mdp), std::move(reward), task);
  IRD_RETURN_IF_ERROR(pilot->Open());
  return pilot;
}

}  // namespace ird::server
