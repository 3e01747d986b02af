// A robot's control stream, which outlives its connection and its server.
#pragma once

#include <cstdint>
#include <memory>

#include "absl/status/statusor.h"
#include "ird/client.h"
#include "ird/v1/control.pb.h"

namespace ird {

// Remembers the task, the last position, and what the server says that the stream has sensed, which
// is bounded by the map. When the stream breaks it opens another, on any server that the client's
// address stands for, and resumes from those. One thread at a time.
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

  // Reports where the robot is and what it newly senses, and returns what to do. With no position,
  // the robot is where it last was, or at the task's start. The last `step` and `time` hold
  // likewise.
  //
  // After an error the robot should stop, and may step again. What the report sensed is kept and
  // sent with that step. Of over 4 MiB of such reports, those of obstacles alone go first, the
  // oldest first; past that, the error says that the report was not kept.
  absl::StatusOr<v1::ControlResponse> Step(const v1::ControlRequest& report = {});

  // How many times the stream has been resumed.
  int64_t resumptions() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace ird
