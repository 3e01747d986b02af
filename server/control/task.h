// What steers the robot of one control stream. There is a kind for each kind of task.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/mdp/changes.h"
#include "core/risk/reward_model.h"
#include "ird/v1/control.pb.h"
#include "server/call.h"

namespace ird::server {

class Task {
 public:
  virtual ~Task() = default;

  virtual const Grid* grid() const = 0;  // Null if the world is tabular.
  virtual int state_count() const = 0;
  virtual std::optional<int> start() const = 0;  // None if the task names none.

  virtual absl::Status Apply(const CellChanges& changes) = 0;
  // Tells the robot at `state` to move or to stop.
  virtual absl::Status Steer(int state, const v1::ControlRequest& request,
                             v1::ControlResponse& response) = 0;
};

// Refusals name fields of the task. `call` must outlast the task.
absl::StatusOr<std::unique_ptr<Task>> MakeTask(Call& call, const v1::PlanRouteRequest& task);
absl::StatusOr<std::unique_ptr<Task>> MakeTask(Call& call, const v1::PlanRequest& task);
absl::StatusOr<std::unique_ptr<Task>> MakeTask(Call& call, const v1::PlanToTargetRequest& task);

inline v1::Stop MakeStop(v1::Stop::Reason reason, std::string message) {
  v1::Stop stop;
  stop.set_reason(reason);
  stop.set_message(std::move(message));
  return stop;
}

inline v1::Stop StopAtFence(std::string message, const Reason& reason) {
  v1::Stop stop = MakeStop(v1::Stop::REASON_UNFAMILIAR, std::move(message));
  stop.mutable_unfamiliar_features()->Add(reason.features.begin(), reason.features.end());
  return stop;
}

// A stream answers with moves, so a field that asks for anything else is refused.
inline absl::Status NotOnStreams(absl::string_view field) {
  return Invalid(field,
                 "does not apply to a stream, whose replies are moves; ask in a call of its own");
}

}  // namespace ird::server
