// Steers a robot along a route.
#include "core/routing/geometry.h"
#include "core/routing/navigator.h"
#include "server/control/task.h"
#include "server/convert/route.h"
#include "server/planners/routers.h"

namespace ird::server {
namespace {

// The most that one changed cell adds, with the table's spare room and the blame for it.
constexpr int64_t kBytesPerChange = 200;

v1::Stop StopBefore(const Route& route) {
  const Obstacle& obstacle = *route.obstacle;
  switch (obstacle.kind) {
    case Obstacle::Kind::kBadStart:
      return MakeStop(v1::Stop::REASON_BAD_POSITION, obstacle.message);
    case Obstacle::Kind::kBadGoal:
      return MakeStop(v1::Stop::REASON_NO_WAY, absl::StrCat("the goal's ", obstacle.message));
    case Obstacle::Kind::kNoWay:
      return MakeStop(v1::Stop::REASON_NO_WAY, obstacle.message);
    case Obstacle::Kind::kUnfamiliar:
      break;
  }
  return StopAtFence(obstacle.message, route.unfamiliar);
}

class RouteTask final : public Task {
 public:
  RouteTask(Call& call, Navigator navigator, std::optional<int> start,
            const v1::PlanRouteRequest& task)
      : call_(call),
        navigator_(std::move(navigator)),
        start_(start),
        allow_partial_(task.allow_partial()) {
    if (task.goal_pose().has_yaw()) goal_yaw_ = task.goal_pose().yaw();
  }

  const Grid* grid() const override { return &navigator_.map().grid(); }
  int state_count() const override { return grid()->cell_count(); }
  std::optional<int> start() const override { return start_; }

  absl::Status Apply(const CellChanges& changes) override {
    IRD_ASSIGN_OR_RETURN(const Gate::Turn turn, call_.AwaitReplan());
    IRD_ASSIGN_OR_RETURN(const Reservation growth,
                         call_.Reserve(kBytesPerChange * std::ssize(changes)));
    IRD_RETURN_IF_ERROR(navigator_.Apply(changes, call_.context()));
    memory_ = {};
    IRD_ASSIGN_OR_RETURN(memory_, call_.Reserve(navigator_.map().bytes()));
    return absl::OkStatus();
  }

  absl::Status Steer(int state, const v1::ControlRequest& request,
                     v1::ControlResponse& response) override {
    const int count = std::clamp(request.waypoint_count(), 1, state_count());
    // The last waypoint faces the one after it.
    std::optional<Navigator::Guidance> guidance = navigator_.Guide(state, count + 1);
    if (!guidance) {
      IRD_RETURN_IF_ERROR(Replan(state));
      response.set_replanned(true);
      guidance = navigator_.Guide(state, count + 1);
    }
    // A robot where it should not be is led off it, even if it can then go no further.
    const bool may_go = guidance->hindered == nullptr || allow_partial_ || guidance->escaping;
    if (may_go && guidance->states.size() > 1) {
      WriteMove(*guidance, count, *response.mutable_move());
    } else if (guidance->hindered != nullptr) {
      *response.mutable_stop() = StopBefore(*guidance->hindered);
    } else {
      *response.mutable_stop() = MakeStop(v1::Stop::REASON_ARRIVED, "the robot is at its goal");
    }
    return absl::OkStatus();
  }

 private:
  absl::Status Replan(int state) {
    IRD_ASSIGN_OR_RETURN(const Gate::Turn turn, call_.AwaitReplan());
    IRD_ASSIGN_OR_RETURN(const Reservation memory, call_.Reserve(Router::SearchBytes(*grid())));
    return navigator_.Replan(state, call_.context());
  }

  void WriteMove(const Navigator::Guidance& guidance, int count, v1::Move& move) const {
    const Grid& grid = navigator_.map().grid();
    const std::vector<int32_t>& states = guidance.states;
    const int end = std::min<int>(count + 1, std::ssize(states));
    move.set_action(MoveBetween(grid, states[0], states[1]));
    move.set_escaping(guidance.escaping);
    move.set_remaining_cost(guidance.remaining_cost);
    WriteWaypoints(grid, states, 1, end, *move.mutable_cells(), *move.mutable_poses());
    if (goal_yaw_ && states[end - 1] == navigator_.goal()) {
      move.mutable_poses()->rbegin()->set_yaw(*goal_yaw_);
    }
  }

  Call& call_;
  Navigator navigator_;
  const std::optional<int> start_;
  const bool allow_partial_;
  std::optional<double> goal_yaw_;
  Reservation memory_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Task>> MakeTask(Call& call, const v1::PlanRouteRequest& task) {
  IRD_ASSIGN_OR_RETURN(const auto shared, ResolveRouter(call, task));
  IRD_ASSIGN_OR_RETURN(const int goal, GoalOf(shared->grid(), task));
  std::optional<int> start;
  if (task.origin_case() != v1::PlanRouteRequest::ORIGIN_NOT_SET) {
    IRD_ASSIGN_OR_RETURN(start, StartOf(shared->grid(), task));
  }
  IRD_ASSIGN_OR_RETURN(auto field, shared->LoadField(call, goal));
  Navigator navigator(std::shared_ptr<const Router>(shared, &shared->router()), std::move(field),
                      goal, task.allow_unfamiliar());
  return std::make_unique<RouteTask>(call, std::move(navigator), start, task);
}

}  // namespace ird::server
