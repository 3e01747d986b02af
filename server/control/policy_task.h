// The base of plan and target tasks. It steers a robot through an episode by a policy, and plans
// again when the world changes or the robot strays to where the policy is no longer sound.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "absl/random/random.h"
#include "server/control/task.h"
#include "server/planners/episodes.h"

namespace ird::server {

class PolicyTask : public Task {
 public:
  std::optional<Place> start() const final { return mdp().likeliest_start(); }

  absl::Status Apply(const CellChanges& changes, const Context& context) final;
  absl::StatusOr<bool> Steer(Call& call, const Place& place, const v1::ControlRequest& request,
                             v1::RememberedTrip& trip, v1::ControlResponse& response) final;

 protected:
  // A policy, with the world and the starting point that it was planned for.
  struct Course {
    Mdp mdp;
    std::shared_ptr<const Policy> policy;
    std::vector<uint8_t> unfamiliar;  // By kind of feature vector; may be empty.
    std::optional<v1::Stop> stop;     // Overrides the policy while the robot is at `state`.
    int state = 0;                    // Where the robot was when this was planned.
    int first_step = 0;               // The step of the episode that is the policy's step 0.
    bool escape = false;  // The policy only leads off ground that the robot should not be on.
    // The policy maximises reward, so a longer path than it would take without the fence is a
    // detour.
    bool is_best = false;
  };

  // A move that the robot was told to make.
  struct Order {
    int state = 0;
    int action = 0;
  };

  PolicyTask(Setting setting, Episode episode)
      : Task(std::move(setting)), episode_(std::move(episode)) {}

  // Plans for the world as the task gives it, so that a task which cannot be done is refused.
  absl::Status Open(Call& call);

  virtual absl::StatusOr<Course> Solve(const Mdp& world, const Context& context) const = 0;
  // `rest` is the world as it now is, from where the robot is and for the steps that are left.
  virtual absl::StatusOr<Course> SolveAgain(const Mdp& rest, int step,
                                            const Context& context) const = 0;
  // Whether `course` is still sound for a robot that is not where its `last` move, if any, was
  // likeliest to take it.
  virtual absl::StatusOr<bool> StillHolds(const Course& course, int state, int step,
                                          const std::optional<Order>& last,
                                          const Context& context) const = 0;

  bool Blocked(int state) const;

  const Episode& episode() const { return episode_; }
  const Mdp& mdp() const { return episode_.mdp; }

 private:
  std::optional<v1::Stop> Finished(int state, int step) const;
  absl::StatusOr<bool> NeedsNewCourse(int state, int step, const Context& context) const;
  absl::StatusOr<Course> Replan(int state, int step, const Context& context) const;
  absl::StatusOr<Course> Escape(const Mdp& rest, const Context& context) const;
  void QueueAnalysis(Call& call) const;
  void WriteMove(int state, int step, v1::Move& move);

  const Episode episode_;
  CellChanges changes_;
  std::optional<Course> course_;
  std::optional<Order> last_;
  std::vector<double> probabilities_;
  absl::BitGen random_;
};

}  // namespace ird::server
