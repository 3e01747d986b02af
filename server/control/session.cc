#include "server/control/session.h"

#include "absl/time/clock.h"
#include "core/mdp/checks.h"
#include "server/convert/error.h"
#include "server/convert/perception.h"
#include "server/convert/route.h"

namespace ird::server {
namespace {

using Request = v1::ControlRequest;

constexpr int kTripKey = -1;  // The key of the trip in `memory`. Other keys are blocks of cells.
constexpr int kMostRejections = 100;

absl::Status CheckNotNegative(int value, absl::string_view field) {
  return value < 0 ? Invalid(field, "is ", value, ", but must not be negative") : absl::OkStatus();
}

absl::StatusOr<std::unique_ptr<Task>> OpenTask(Call& call, const Request& request,
                                               const Setting* earlier = nullptr) {
  if (request.has_route()) return Within("route", MakeTask(call, request.route(), earlier));
  if (request.has_plan()) return Within("plan", MakeTask(call, request.plan(), earlier));
  if (request.has_target()) return Within("target", MakeTask(call, request.target(), earlier));
  return Invalid("task", "is missing; the first request needs `route`, `plan` or `target`");
}

}  // namespace

absl::Status ControlSession::Step(const Request& request, v1::ControlResponse& response) {
  IRD_RETURN_IF_ERROR(CheckNotNegative(request.step(), "step"));
  IRD_RETURN_IF_ERROR(CheckNotNegative(request.waypoint_count(), "waypoint_count"));
  if (task_ == nullptr) {
    IRD_RETURN_IF_ERROR(call_.Enter(call_.backend().openings));
    const auto open = [&](Call& call) { return Open(call, request, response); };
    return call_.backend().IsSteering() ? call_.RunInBackground(open) : open(call_);
  }
  if (request.task_case() != Request::TASK_NOT_SET) {
    return Invalid("task", "is given again; a stream has one task, in its first request");
  }
  if (request.has_perception() || !request.memory().empty()) {
    return Invalid(request.has_perception() ? "perception" : "memory",
                   "belongs in the first request");
  }
  call_.backend().NoteStep();
  if (tracker_ && tracker_->IsBehind()) {
    tracker_->Follow([&]() -> absl::StatusOr<const Setting*> {
      IRD_RETURN_IF_ERROR(MoveToNewRevision(response));
      return &task_->setting();
    });
  }
  return Answer(call_, request, response);
}

absl::Status ControlSession::Open(Call& call, const Request& request,
                                  v1::ControlResponse& response) {
  IRD_RETURN_IF_ERROR(Within("perception", CheckPerception(request.perception())));
  IRD_ASSIGN_OR_RETURN(std::unique_ptr<Task> task, OpenTask(call, request));
  if (task->start()) {
    place_ = *task->start();
  } else if (request.position_case() == Request::POSITION_NOT_SET) {
    return Invalid("position", "is missing, and the route has no start to stand for it");
  }
  is_route_ = request.has_route();
  send_memory_ = request.send_memory();
  perception_ = request.perception();
  IRD_RETURN_IF_ERROR(Adopt(call, std::move(task), request.memory(), response));
  if (task_->setting().deployed != nullptr) tracker_.emplace(task_->setting(), request);
  if (call.unconfirmed_seconds) response.set_unconfirmed_seconds(*call.unconfirmed_seconds);
  return Answer(call, request, response);
}

// Switches to `task`, and restores `memory` into it. After a failure, the session is unchanged.
absl::Status ControlSession::Adopt(Call& call, std::unique_ptr<Task> task, const Memory& memory,
                                   v1::ControlResponse& response) {
  absl::Status looser;
  const v1::Perception perception = PerceptionUnder(task->setting(), perception_, looser);
  if (task_ == nullptr) IRD_RETURN_IF_ERROR(looser);
  IRD_RETURN_IF_ERROR(call.context().MakeRoom(sizeof(Perception::Cells) * memory.size()));
  senses_.emplace(task->setting(), perception, is_route_);
  task_ = std::move(task);
  Restore(memory, response);
  response.set_replanned(true);
  return absl::OkStatus();
}

// Rebuilds the task under the latest revision, and carries over the robot's position and what it
// has sensed, as if it had resumed on another server.
absl::Status ControlSession::MoveToNewRevision(v1::ControlResponse& response) {
  IRD_RETURN_IF_ERROR(call_.Enter(call_.backend().openings));
  IRD_ASSIGN_OR_RETURN(auto task, OpenTask(call_, tracker_->opening(), &task_->setting()));
  Request position;
  if (place_.ok() && task_->grid() == nullptr) position.set_state(place_->state);
  if (place_.ok() && task_->grid() != nullptr) WritePlace(*task_->grid(), *place_, position);
  Memory memory;
  senses_->Save(true, memory);
  IRD_RETURN_IF_ERROR(Adopt(call_, std::move(task), memory, response));
  if (const absl::Status status = Locate(position); !status.ok()) place_ = status;
  return absl::OkStatus();
}

void ControlSession::Restore(const Memory& memory, v1::ControlResponse& response) {
  for (const auto& [key, bytes] : memory) {
    absl::Status status;
    if (key != kTripKey) {
      status = senses_->Restore(key, bytes, call_.context());
    } else if (!trip_.ParseFromString(bytes)) {
      trip_.Clear();
      // The goal is lost. An empty one stops the robot until it sends another.
      trip_.mutable_goal();
      status = Invalid("memory[-1]", "is not what a reply gave");
    }
    NoteRejection(status, true, response);
    if (!status.ok() && send_memory_) (*response.mutable_memory())[key] = "";
  }
  task_->Resume(trip_).IgnoreError();  // A bad goal was reported when it was sent.
}

absl::Status ControlSession::Answer(Call& call, const Request& request,
                                    v1::ControlResponse& response) {
  IRD_RETURN_IF_ERROR(Locate(request));
  for (int i = 0; i <= request.earlier_reports_size(); ++i) {
    const bool earlier = i < request.earlier_reports_size();
    const Request& report = earlier ? request.earlier_reports(i) : request;
    if (!report.patches().empty() || report.clear()) IRD_RETURN_IF_ERROR(call.context().Check());
    ApplyReport(report, earlier ? absl::StrCat("earlier_reports[", i, "]") : "", call.context(),
                response);
    if (!report.patches().empty()) IRD_RETURN_IF_ERROR(call.context().Check());
  }
  if (const CellChanges changes = senses_->TakeChanges(); !changes.empty()) {
    IRD_RETURN_IF_ERROR(call.context().Check());
    IRD_RETURN_IF_ERROR(task_->Apply(changes, call.context()));
  }

  if (!place_.ok()) {
    *response.mutable_stop() = MakeStop(v1::Stop::REASON_BAD_POSITION, place_.status().message());
  } else {
    IRD_ASSIGN_OR_RETURN(const bool progressed,
                         task_->Steer(call, *place_, request, trip_, response));
    trip_unsaved_ |= progressed;
  }
  if (const absl::Status hiding = std::exchange(hiding_, {});
      !hiding.ok() && !response.has_stop()) {
    *response.mutable_stop() =
        MakeStop(v1::Stop::REASON_BAD_REPORT,
                 absl::StrCat("part of the report was left out, and may have told of a hazard: ",
                              hiding.message()));
  }
  if (tracker_) tracker_->FinishResponse(call.backend(), task_->grid(), place_, response);
  if (!send_memory_) return absl::OkStatus();
  senses_->Save(false, *response.mutable_memory());
  if (std::exchange(trip_unsaved_, false))
    (*response.mutable_memory())[kTripKey] = trip_.SerializeAsString();
  return absl::OkStatus();
}

void ControlSession::ApplyReport(const Request& report, const std::string& parent,
                                 const Context& context, v1::ControlResponse& response) {
  const auto reject = [&](const absl::Status& status, bool hides) {
    NoteRejection(parent.empty() ? status : Within(parent, status), hides, response);
  };
  if (report.has_time()) {
    const absl::Status status = CheckNumber(report.time(), "time");
    if (status.ok()) time_ = report.time();
    reject(status, false);
  }
  senses_->Apply(report, time_ ? *time_ : absl::GetCurrentTimeNanos() * 1e-9, context, reject);
  if (!report.has_goal()) return;
  if (!is_route_)
    return reject(Invalid("goal", "is for a route; a plan or a target has the goals of its world"),
                  true);
  if (trip_.goal().SerializeAsString() != report.goal().SerializeAsString()) task_->BeginTrip();
  *trip_.mutable_goal() = report.goal();
  trip_.clear_via_passed();
  trip_unsaved_ = true;
  reject(Within("goal", task_->Resume(trip_)), false);
}

void ControlSession::NoteRejection(const absl::Status& status, bool hides,
                                   v1::ControlResponse& response) {
  if (status.ok()) return;
  if (response.rejected_size() < kMostRejections) *response.add_rejected() = ToError(status);
  if (hides) hiding_.Update(status);
}

absl::Status ControlSession::Locate(const Request& request) {
  const Grid* grid = task_->grid();
  if (request.position_case() == Request::POSITION_NOT_SET) return absl::OkStatus();
  if (request.has_state()) {
    const absl::Status status =
        CheckRange(request.state(), 0, task_->world().state_count() - 1, "state");
    place_ = status.ok() ? absl::StatusOr<Place>(request.state()) : status;
  } else if (grid == nullptr) {
    return Invalid(request.has_cell() ? "cell" : "pose", "needs a grid; give a `state`");
  } else if (request.has_cell()) {
    place_ = ToPlace(*grid, request.cell(), "cell");
  } else {
    place_ = ToPlace(*grid, request.pose(), "pose");
    if (!grid->options().frame) return place_.status();
  }
  return absl::OkStatus();
}

}  // namespace ird::server
