// A stream's tie to its deployment: it knows when the task must be made anew, and keeps the robot's
// line in the roster.
#pragma once

#include <optional>

#include "core/mdp/geometry.h"
#include "server/planners/setting.h"

namespace ird::server {

class Follower {
 public:
  Follower(const Setting& setting, const v1::ControlRequest& opening);

  const v1::ControlRequest& opening() const { return opening_; }  // Its task alone.

  // Whether there is a revision, or the end of a zone, that has not been tried. It costs no lock.
  bool IsBehind() const { return deployed_->version() != version_ || absl::Now() >= until_; }
  // Notes what came of `follow`, which moves to the latest revision. Until that succeeds, the robot
  // is stopped.
  void Follow(absl::FunctionRef<absl::StatusOr<const Setting*>()> follow);

  // Has the last word on each reply.
  void Conclude(const Backend& backend, const Grid* grid, const absl::StatusOr<Place>& place,
                v1::ControlResponse& response);

 private:
  const std::shared_ptr<Deployed> deployed_;
  v1::ControlRequest opening_;
  Roster::Entry entry_;
  int64_t version_;
  int64_t revision_;
  absl::Time until_;
  absl::Status trouble_;
};

// The robot's own, within the deployment's. `looser` gets a refusal of what is not.
v1::Perception PerceptionUnder(const Setting& setting, const v1::Perception& asked,
                               absl::Status& looser);

}  // namespace ird::server
