#include "server/control/session.h"

#include "core/mdp/checks.h"
#include "server/convert/reward.h"
#include "server/convert/route.h"

namespace ird::server {
namespace {

using Request = v1::ControlRequest;

absl::Status AddChange(const Grid& grid, const v1::CellChange& message, CellChanges& changes) {
  CellChange change{.features = ToNamedValues(message.features()), .blocked = message.blocked()};
  IRD_RETURN_IF_ERROR(CheckNamedValues(change.features, "features"));
  std::optional<int> state;
  if (message.has_cell()) {
    IRD_ASSIGN_OR_RETURN(state, ToState(grid, message.cell(), "cell"));
  } else if (message.has_pose()) {
    // Sensors see past the edge of the map, where nothing matters to a route.
    IRD_ASSIGN_OR_RETURN(state, FindState(grid, message.pose(), "pose"));
  } else {
    return Invalid("cell", "is missing; a change needs `cell` or `pose`");
  }
  if (state) changes.insert_or_assign(*state, std::move(change));
  return absl::OkStatus();
}

absl::StatusOr<CellChanges> ReadChanges(const Grid* grid, const Request& request) {
  if (grid == nullptr) return Invalid("changes", "are to cells, but the world is tabular");
  CellChanges changes;
  changes.reserve(std::min(request.changes_size(), grid->cell_count()));
  for (int i = 0; i < request.changes_size(); ++i) {
    const absl::Status status = AddChange(*grid, request.changes(i), changes);
    if (!status.ok()) return Within(absl::StrCat("changes[", i, "]"), status);
  }
  return changes;
}

}  // namespace

absl::Status ControlSession::Step(const Request& request, v1::ControlResponse& response) {
  if (request.step() < 0)
    return Invalid("step", "is ", request.step(), ", but must not be negative");
  if (request.waypoint_count() < 0) {
    return Invalid("waypoint_count", "is ", request.waypoint_count(), ", but must not be negative");
  }
  if (task_ == nullptr) {
    IRD_RETURN_IF_ERROR(Open(request));
    response.set_replanned(true);
  } else if (request.task_case() != Request::TASK_NOT_SET) {
    return Invalid("task", "is given again; a stream has one task, in its first request");
  }
  IRD_RETURN_IF_ERROR(Locate(request));
  if (!request.changes().empty()) {
    IRD_ASSIGN_OR_RETURN(const CellChanges changes, ReadChanges(task_->grid(), request));
    IRD_RETURN_IF_ERROR(task_->Apply(changes));
  }
  if (state_.ok()) return task_->Steer(*state_, request, response);
  *response.mutable_stop() =
      MakeStop(v1::Stop::REASON_BAD_POSITION, std::string(state_.status().message()));
  return absl::OkStatus();
}

absl::Status ControlSession::Open(const Request& request) {
  IRD_ASSIGN_OR_RETURN(const Gate::Turn turn, call_.AwaitReplan());
  if (request.has_route()) {
    IRD_ASSIGN_OR_RETURN(task_, Within("route", MakeTask(call_, request.route())));
  } else if (request.has_plan()) {
    IRD_ASSIGN_OR_RETURN(task_, Within("plan", MakeTask(call_, request.plan())));
  } else if (request.has_target()) {
    IRD_ASSIGN_OR_RETURN(task_, Within("target", MakeTask(call_, request.target())));
  } else {
    return Invalid("task", "is missing; the first request needs `route`, `plan` or `target`");
  }
  if (task_->start()) {
    state_ = *task_->start();
  } else if (request.position_case() == Request::POSITION_NOT_SET) {
    return Invalid("position", "is missing, and the route has no start to stand for it");
  }
  return absl::OkStatus();
}

absl::Status ControlSession::Locate(const Request& request) {
  const Grid* grid = task_->grid();
  if (request.position_case() == Request::POSITION_NOT_SET) return absl::OkStatus();
  if (request.has_state()) {
    const absl::Status status = CheckRange(request.state(), 0, task_->state_count() - 1, "state");
    state_ = status.ok() ? absl::StatusOr<int>(request.state()) : status;
  } else if (grid == nullptr) {
    return Invalid(request.has_cell() ? "cell" : "pose", "needs a grid; give a `state`");
  } else if (request.has_cell()) {
    state_ = ToState(*grid, request.cell(), "cell");
  } else {
    state_ = ToState(*grid, request.pose(), "pose");
    if (!grid->options().frame) return state_.status();
  }
  return absl::OkStatus();
}

}  // namespace ird::server
