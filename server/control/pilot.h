// What steers the robot of one control stream. There is a kind for each kind of task.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/routing/cell_change.h"
#include "ird/v1/control.pb.h"
#include "server/call.h"

namespace ird::server {

class Pilot {
 public:
  virtual ~Pilot() = default;

  virtual const Mdp& mdp() const = 0;
  virtual std::optional<int> start() const = 0;  // None if the task names none.

  virtual absl::Status Apply(const CellChanges& changes) = 0;
  // Tells the robot at `state` to move or to stop.
  virtual absl::Status Steer(int state, const v1::ControlRequest& request,
                             v1::ControlResponse& response) = 0;
};

// Refusals name fields of the task. `call` must outlast the pilot.
absl::StatusOr<std::unique_ptr<Pilot>> MakePilot(Call& call, const v1::PlanRouteRequest& task);
absl::StatusOr<std::unique_ptr<Pilot>> MakePilot(Call& call, const v1::PlanRequest& task);
absl::StatusOr<std::unique_ptr<Pilot>> MakePilot(Call& call, const v1::PlanToTargetRequest& task);

inline v1::Stop MakeStop(v1::Stop::Reason reason, std::string message) {
  v1::Stop stop;
  stop.set_reason(reason);
  stop.set_message(std::move(message));
  return stop;
}

}  // namespace ird::server
