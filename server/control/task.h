// A Task steers the robot of one control stream. Routes, plans and targets each have a subclass.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/mdp/changes.h"
#include "core/mdp/geometry.h"
#include "ird/v1/control.pb.h"
#include "server/planners/setting.h"

namespace ird::server {

class Task {
 public:
  explicit Task(Setting setting) : setting_(std::move(setting)) {}
  virtual ~Task() = default;

  const Setting& setting() const { return setting_; }
  const World& world() const { return *setting_.world.world; }
  const Grid* grid() const { return world().site() != nullptr ? &world().site()->grid : nullptr; }
  virtual std::optional<Place> start() const = 0;  // None if the task names none.

  virtual absl::Status Apply(const CellChanges& changes, const Context& context) = 0;
  // Takes a new goal, or resumes a trip part-way. Refusals name fields of the goal. After a
  // refusal, the robot is stopped until it gets another goal.
  virtual absl::Status Resume(const v1::RememberedTrip& /*trip*/) { return absl::OkStatus(); }
  // Writes a move or a stop for the robot at `place`. Returns whether it changed `trip`.
  virtual absl::StatusOr<bool> Steer(Call& call, const Place& place,
                                     const v1::ControlRequest& request, v1::RememberedTrip& trip,
                                     v1::ControlResponse& response) = 0;
  // Encounters then count again, even on the way to a goal that the robot has had before.
  void BeginTrip() { ++setting_.nonce; }

 private:
  Setting setting_;
};

// Refusals name fields of the task. `earlier` is as for ResolveSetting.
absl::StatusOr<std::unique_ptr<Task>> MakeTask(Call& call, const v1::PlanRouteRequest& request,
                                               const Setting* earlier);
absl::StatusOr<std::unique_ptr<Task>> MakeTask(Call& call, const v1::PlanRequest& request,
                                               const Setting* earlier);
absl::StatusOr<std::unique_ptr<Task>> MakeTask(Call& call, const v1::PlanToTargetRequest& request,
                                               const Setting* earlier);

inline v1::Stop MakeStop(v1::Stop::Reason reason, absl::string_view message) {
  v1::Stop stop;
  stop.set_reason(reason);
  stop.set_message(std::string(message));
  return stop;
}

inline v1::Stop StopAtFence(absl::string_view message, const Reason& reason) {
  v1::Stop stop = MakeStop(v1::Stop::REASON_UNFAMILIAR, message);
  Assign(reason.features, *stop.mutable_unfamiliar_features());
  return stop;
}

// A stream answers with moves, so a field that asks for anything else is refused.
inline absl::Status NotOnStreams(absl::string_view field) {
  return Invalid(field,
                 "does not apply to a stream, whose replies are moves; ask in a call of its own");
}

}  // namespace ird::server
