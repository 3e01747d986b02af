// Ties a stream to its deployment: says when the stream's task must be rebuilt, and keeps the
// robot's entry in the roster up to date.
#pragma once

#include <optional>

#include "core/mdp/geometry.h"
#include "server/planners/setting.h"

namespace ird::server {

class DeploymentTracker {
 public:
  DeploymentTracker(const Setting& setting, const v1::ControlRequest& opening);

  const v1::ControlRequest& opening() const { return opening_; }  // Holds only the task.

  // Whether the task must be rebuilt: the deployment has changed, a zone has expired, or a failed
  // rebuild is due to be retried. Takes no lock.
  bool IsBehind() const { return deployed_->version() != version_ || absl::Now() >= until_; }
  // Runs `follow`, which rebuilds the task under the latest revision. If that fails, the robot is
  // stopped until a later attempt succeeds.
  void Follow(absl::FunctionRef<absl::StatusOr<const Setting*>()> follow);

  // Call this last on each response. It adds the revision, replaces the move with a stop if the
  // deployment cannot be followed or confirmed, and updates the roster.
  void FinishResponse(const Backend& backend, const Grid* grid, const absl::StatusOr<Place>& place,
                      v1::ControlResponse& response);

 private:
  const std::shared_ptr<Deployed> deployed_;
  v1::ControlRequest opening_;
  Roster::Entry entry_;
  int64_t version_;
  int64_t revision_;
  absl::Time until_;
  absl::Status follow_status_;
};

// The deployment's perception settings, overridden by those that the robot `asked` for. A share
// that is less cautious than the deployment's is not taken, and sets `looser` to an error.
v1::Perception PerceptionUnder(const Setting& setting, const v1::Perception& asked,
                               absl::Status& looser);

}  // namespace ird::server
