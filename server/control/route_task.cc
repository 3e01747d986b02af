// Steers a robot along a route.
#include "core/routing/navigator.h"
#include "server/control/task.h"
#include "server/convert/route.h"
#include "server/planners/trip_analysis.h"

namespace ird::server {
namespace {

v1::Stop StopBefore(const Route& route) {
  const RouteFailure& failure = *route.failure;
  switch (failure.kind) {
    case RouteFailure::Kind::kBadStart:
      return MakeStop(v1::Stop::REASON_BAD_POSITION, failure.message);
    case RouteFailure::Kind::kBadVia:
      return MakeStop(v1::Stop::REASON_NO_WAY,
                      absl::StrCat("it must pass through a point whose ", failure.message));
    case RouteFailure::Kind::kBadGoal:
      return MakeStop(v1::Stop::REASON_NO_WAY, absl::StrCat("the goal's ", failure.message));
    case RouteFailure::Kind::kNoWay:
      return MakeStop(v1::Stop::REASON_NO_WAY, failure.message);
    case RouteFailure::Kind::kUnfamiliar:
      break;
  }
  return StopAtFence(failure.message, route.unfamiliar);
}

class RouteTask final : public Task {
 public:
  RouteTask(Setting setting, std::shared_ptr<const SharedRouter> router, const Robot& robot,
            const v1::PlanRouteRequest& request, std::optional<Place> start)
      : Task(std::move(setting)),
        router_(std::move(router)),
        robot_(robot),
        navigator_({router_, &router_->router()}),
        request_(request),
        start_(std::move(start)) {
    request_.clear_world();
    request_.clear_reward();
    if (this->setting().deployed != nullptr && this->setting().risk.fence)
      request_.clear_allow_unfamiliar();
  }

  std::optional<Place> start() const override { return start_; }

  absl::Status Apply(const CellChanges& changes, const Context& context) override {
    return navigator_.Apply(changes, context);
  }

  absl::Status Resume(const v1::RememberedTrip& trip) override {
    next_trip_ =
        trip.has_goal() ? ToTrip(*grid(), request_, trip.goal()) : ToTrip(*grid(), request_);
    const v1::Pose& goal = trip.has_goal() ? trip.goal().place().pose() : request_.goal_pose();
    goal_yaw_ = goal.has_yaw() ? std::optional(goal.yaw()) : std::nullopt;
    return next_trip_->status();
  }

  absl::StatusOr<bool> Steer(Call& call, const Place& place, const v1::ControlRequest& request,
                             v1::RememberedTrip& trip, v1::ControlResponse& response) override {
    if (next_trip_ && !next_trip_->ok()) {
      *response.mutable_stop() =
          MakeStop(v1::Stop::REASON_NO_WAY, absl::StrCat("goal.", next_trip_->status().message()));
      return false;
    }
    if (next_trip_) IRD_RETURN_IF_ERROR(SetTrip(call, trip));
    const Navigator::Progress before = navigator_.progress();
    navigator_.MoveTo(place);
    const int count = std::clamp(request.waypoint_count(), 1, grid()->cell_count());
    // The last waypoint faces the one after it.
    std::optional<Navigator::Guidance> guidance = navigator_.Guide(count + 1);
    if (!guidance) {
      if (!call.has_turn()) IRD_RETURN_IF_ERROR(call.Enter(call.backend().replans));
      IRD_RETURN_IF_ERROR(call.context().Check());
      IRD_RETURN_IF_ERROR(navigator_.Replan(call.context()));
      response.set_replanned(true);
      guidance = navigator_.Guide(count + 1);
    }
    // A robot on ground where it should not be is led off, even if it can then go no further.
    const bool may_go = guidance->failed_route == nullptr || request_.allow_partial() ||
                        guidance->ahead.escape_moves > 0;
    if (may_go && guidance->ahead.states.size() > 1) {
      WriteMove(*guidance, count, *response.mutable_move());
    } else if (guidance->failed_route != nullptr) {
      *response.mutable_stop() = StopBefore(*guidance->failed_route);
    } else {
      *response.mutable_stop() = MakeStop(v1::Stop::REASON_ARRIVED, "the robot is at its goal");
    }

    QueueAnalysis(call, place, guidance->failed_route);
    const Navigator::Progress& progress = navigator_.progress();
    if (progress == before) return false;
    trip.set_via_passed(progress.via_passed);
    trip.clear_came_from();
    if (progress.came_from) WritePose(*grid(), *progress.came_from, *trip.mutable_came_from());
    return true;
  }

 private:
  absl::Status SetTrip(Call& call, const v1::RememberedTrip& remembered) {
    Trip trip = **std::exchange(next_trip_, std::nullopt);
    IRD_ASSIGN_OR_RETURN(auto field, router_->LoadField(call, trip.goal.state));
    Navigator::Progress progress{.via_passed = remembered.via_passed()};
    if (const auto place = ToPlace(*grid(), remembered.came_from(), "");
        remembered.has_came_from() && place.ok())
      progress.came_from = place->state;
    last_analyzed_.reset();
    navigator_.SetTrip(std::move(trip), std::move(field), progress);
    return absl::OkStatus();
  }

  // Has the fleet look for encounters: once per trip, and again whenever more ground is found to be
  // unfamiliar, or the fence starts or ceases to stop the robot.
  void QueueAnalysis(Call& call, const Place& place, const Route* failed_route) {
    const bool fenced =
        failed_route != nullptr && failed_route->failure->kind == RouteFailure::Kind::kUnfamiliar;
    const std::pair now(navigator_.map().fence_version(), fenced);
    if (setting().deployed == nullptr || std::exchange(last_analyzed_, now) == now) return;
    Trip trip = navigator_.trip();
    trip.start = place;
    QueueRouteAnalysis(call, setting(), router_, robot_, navigator_.map(), trip,
                       fenced ? failed_route : nullptr);
  }

  void WriteMove(const Navigator::Guidance& guidance, int count, v1::Move& move) const {
    const Route& ahead = guidance.ahead;
    // If the route is blocked further on, send only the escape moves.
    if (guidance.failed_route != nullptr && !request_.allow_partial())
      count = std::min(count, ahead.escape_moves);
    const int end = std::min<int>(count + 1, std::ssize(ahead.states));
    move.set_action(MoveBetween(*grid(), ahead.states[0], ahead.states[1]));
    move.set_escaping(ahead.escape_moves > 0);
    move.set_remaining_cost(ahead.remaining_costs[0]);
    WriteWaypoints(*grid(), ahead, 1, end, *move.mutable_cells(), *move.mutable_poses());
    if (goal_yaw_ && guidance.ends && guidance.failed_route == nullptr &&
        end == std::ssize(ahead.states)) {
      move.mutable_poses()->rbegin()->set_yaw(*goal_yaw_);
    }
  }

  const std::shared_ptr<const SharedRouter> router_;
  const Robot robot_;
  Navigator navigator_;
  v1::PlanRouteRequest request_;
  const std::optional<Place> start_;
  std::optional<absl::StatusOr<Trip>> next_trip_;  // Pending until SetTrip takes it.
  std::optional<double> goal_yaw_;
  std::optional<std::pair<int, bool>> last_analyzed_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Task>> MakeTask(Call& call, const v1::PlanRouteRequest& task,
                                               const Setting* earlier) {
  if (task.explain()) return NotOnStreams("explain");
  IRD_ASSIGN_OR_RETURN(Setting setting,
                       ResolveSetting(call, SettingFields(task), RiskUse::kRoute, earlier));
  IRD_ASSIGN_OR_RETURN(const auto site, SiteOf(setting));
  IRD_ASSIGN_OR_RETURN(const Robot robot, ToRobot(site->grid, task));
  // On a rebuild the robot may have another goal by now, so the first one is not checked.
  if (earlier == nullptr) IRD_RETURN_IF_ERROR(ToTrip(site->grid, task).status());
  std::optional<Place> start;
  if (earlier == nullptr && task.origin_case() != v1::PlanRouteRequest::ORIGIN_NOT_SET) {
    IRD_ASSIGN_OR_RETURN(start, StartOf(site->grid, task));
  }
  IRD_ASSIGN_OR_RETURN(auto router, SharedRouter::Load(call, setting, robot));
  return std::make_unique<RouteTask>(std::move(setting), std::move(router), robot, task, start);
}

}  // namespace ird::server
