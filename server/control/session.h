// The Control RPC.
#pragma once

#include <memory>
#include <optional>

#include "ird/v1/control.pb.h"
#include "server/call.h"
#include "server/control/follower.h"
#include "server/control/senses.h"
#include "server/control/task.h"

namespace ird::server {

// One stream. A request that breaks the protocol ends it. A bad report, or a position that the
// robot cannot be in, only gets a stop, since the next may be good.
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
  void Hear(const v1::ControlRequest& report, const std::string& parent, const Context& context,
            v1::ControlResponse& response);
  void NoteRejection(const absl::Status& status, bool hides, v1::ControlResponse& response);
  absl::Status Locate(const v1::ControlRequest& request);

  Call& call_;
  v1::Perception perception_;
  std::unique_ptr<Task> task_;
  std::optional<Follower> follower_;  // On a deployment.
  std::optional<Senses> senses_;
  bool is_route_ = false;
  bool send_memory_ = false;
  std::optional<double> time_;  // The last that the robot gave.
  v1::RememberedTrip trip_;
  bool trip_unsaved_ = false;
  absl::Status hiding_;  // The first part of this step's report that may have hidden a hazard.
  absl::StatusOr<Place> place_;  // Where the robot last was, or what is wrong with that place.
};

}  // namespace ird::server
