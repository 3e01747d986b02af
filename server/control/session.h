// The Control RPC: turns each request of a stream into a move or a stop.
#pragma once

#include <memory>
#include <optional>

#include "ird/v1/control.pb.h"
#include "server/call.h"
#include "server/control/deployment_tracker.h"
#include "server/control/senses.h"
#include "server/control/task.h"

namespace ird::server {

// The state of one stream. A request that breaks the protocol ends the stream. A bad report or an
// impossible position only gets a stop, since the next request may be good.
class ControlSession {
 public:
  explicit ControlSession(Call& call) : call_(call) {}

  absl::Status Step(const v1::ControlRequest& request, v1::ControlResponse& response);

 private:
  absl::Status Open(Call& call, const v1::ControlRequest& request, v1::ControlResponse& response);
  absl::Status Adopt(Call& call, std::unique_ptr<Task> task, const Memory& memory,
                     v1::ControlResponse& response);
  absl::Status MoveToNewRevision(v1::ControlResponse& response);
  void Restore(const Memory& memory, v1::ControlResponse& response);
  absl::Status Answer(Call& call, const v1::ControlRequest& request, v1::ControlResponse& response);
  void ApplyReport(const v1::ControlRequest& report, const std::string& parent,
                   const Context& context, v1::ControlResponse& response);
  void NoteRejection(const absl::Status& status, bool hides, v1::ControlResponse& response);
  absl::Status Locate(const v1::ControlRequest& request);

  Call& call_;
  v1::Perception perception_;
  std::unique_ptr<Task> task_;
  std::optional<DeploymentTracker> tracker_;  // Only for a stream on a deployment.
  std::optional<Senses> senses_;
  bool is_route_ = false;
  bool send_memory_ = false;
  std::optional<double> time_;  // The last time that the robot sent.
  v1::RememberedTrip trip_;
  bool trip_unsaved_ = false;
  // The first rejection in this step of something that may have told of a hazard.
  absl::Status hiding_;
  absl::StatusOr<Place> place_;  // Where the robot last was, or what is wrong with that place.
};

}  // namespace ird::server
