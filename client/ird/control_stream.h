// A robot's control stream, which resumes by itself when its connection or its server is lost.
#pragma once

#include <cstdint>
#include <memory>

#include "absl/status/statusor.h"
#include "ird/client.h"
#include "ird/v1/control.pb.h"

namespace ird {

// Keeps the task, the last position, and the server's record of what the robot has sensed, whose
// size is bounded by the map. When the stream breaks, it opens another on any server at the
// client's address and sends those again. Not thread-safe.
class ControlStream {
 public:
  // Nothing is sent before the first step. Each step has the client's timeout.
  ControlStream(const Client& client, v1::PlanRouteRequest task,
                const v1::Perception& perception = {});
  ControlStream(const Client& client, v1::PlanRequest task, const v1::Perception& perception = {});
  ControlStream(const Client& client, v1::PlanToTargetRequest task,
                const v1::Perception& perception = {});
  ControlStream(ControlStream&&) noexcept;
  ControlStream& operator=(ControlStream&&) noexcept;
  ~ControlStream();

  // Reports where the robot is and what it has newly sensed, and returns what to do. If the report
  // has no position, the last one is used, or else the task's start. `step` and `time` also keep
  // their last values.
  //
  // After an error the robot should stop, and may call Step again. What the failed report sensed is
  // kept and sent with the next step. Once over 4 MiB is kept, reports that hold only obstacles are
  // dropped, oldest first. If that is not enough, the new report is dropped and the error says so.
  absl::StatusOr<v1::ControlResponse> Step(const v1::ControlRequest& report = {});

  // How many times the stream has been resumed.
  int64_t resumptions() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace ird
