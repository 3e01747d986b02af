// The Control RPC.
#pragma once

#include <memory>
#include <optional>

#include "ird/v1/control.pb.h"
#include "server/call.h"
#include "server/control/task.h"

namespace ird::server {

// One stream. A request that breaks the protocol ends it; a position that the robot cannot be in
// only gets a stop, since the next may be good.
class ControlSession {
 public:
  explicit ControlSession(Call& call) : call_(call) {}

  absl::Status Step(const v1::ControlRequest& request, v1::ControlResponse& response);

 private:
  absl::Status Open(const v1::ControlRequest& request);
  absl::Status Locate(const v1::ControlRequest& request);

  Call& call_;
  std::unique_ptr<Task> task_;
  absl::StatusOr<int> state_;  // Where the robot last was, or what is wrong with that place.
};

}  // namespace ird::server
