// Steers a robot through an episode by a policy, which it replaces when the world changes.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "absl/random/random.h"
#include "core/planning/policy.h"
#include "server/catalog/catalog.h"
#include "server/control/pilot.h"

namespace ird::server {

class PolicyPilot : public Pilot {
 public:
  const Mdp& mdp() const final { return *mdp_; }
  std::optional<int> start() const final;

  absl::Status Apply(const CellChanges& changes) final;
  absl::Status Steer(int state, const v1::ControlRequest& request,
                     v1::ControlResponse& response) final;

 protected:
  struct Course {
    std::shared_ptr<const Mdp> mdp;  // The policy may refer to it.
    std::shared_ptr<const Policy> policy;
    Reservation memory;
    int first_step = 0;            // The step of the episode that is the policy's step 0.
    std::optional<v1::Stop> stop;  // Instead of the policy, for a robot that is still at `state`.
    int state = 0;
  };

  PolicyPilot(Call& call, std::shared_ptr<const Mdp> mdp, Reward reward)
      : call_(call), mdp_(std::move(mdp)), reward_(std::move(reward)) {}

  // Plans for the world as the task gives it.
  absl::Status Open();

  virtual absl::StatusOr<Course> Chart(std::shared_ptr<const Mdp> world) const = 0;
  // For a robot at `state` after `step` steps, in the world as it now is.
  virtual absl::StatusOr<Course> Rechart(int state, int step) const = 0;

  absl::StatusOr<std::shared_ptr<const Mdp>> Changed(int start, int horizon) const;
  bool Blocked(int state) const;

  const Call& call() const { return call_; }
  const Reward& reward() const { return reward_; }

 private:
  std::optional<v1::Stop> Finished(int state, int step) const;
  void WriteMove(int state, int step, v1::Move& move);

  Call& call_;
  const std::shared_ptr<const Mdp> mdp_;
  const Reward reward_;
  CellChanges changes_;
  Reservation memory_;
  std::optional<Course> course_;
  std::vector<double> probabilities_;
  absl::BitGen random_;
};

}  // namespace ird::server
