#include "core/routing/navigator.h"

#include <algorithm>
#include <utility>

#include "base/status.h"

namespace ird {
namespace {

// A robot that is off its route rejoins it this many times as far ahead as it is off, which is at
// an angle of about ten degrees.
constexpr double kMergeRatio = 6;
// While a robot is stuck, only one replan in this many searches the cells, since the block search
// very seldom misses a way.
constexpr int kReplansPerCellSearch = 20;

double DistanceToPiece(const Point& point, const Point& from, const Point& to) {
  const Point span = to - from;
  const double share =
      span.isZero(0) ? 0 : std::clamp((point - from).dot(span) / span.squaredNorm(), 0.0, 1.0);
  return (from + share * span - point).norm();
}

}  // namespace

void Navigator::SetTrip(Trip trip, std::shared_ptr<const GoalField> field,
                        const Progress& progress) {
  trip_ = std::move(trip);
  field_ = std::move(field);
  progress_.via_passed = std::clamp<int>(progress.via_passed, 0, trip_.via.size());
  if (progress.came_from) progress_.came_from = progress.came_from;
  trip_.via.erase(trip_.via.begin(), trip_.via.begin() + progress_.via_passed);
  route_.reset();
}

absl::Status Navigator::Apply(const CellChanges& changes, const Context& context) {
  IRD_ASSIGN_OR_RETURN(const bool differs, map_.Apply(changes, context));
  stale_ |= differs;
  return absl::OkStatus();
}

// How far from an occupied goal the robot waits, in cells: near enough to see whether the obstacle
// goes, and far enough to leave it room.
double Navigator::WaitingDistance() const {
  constexpr double kMetres = 1.5;
  return kMetres / Resolution(map_.grid()) + 2 * map_.base().footprint().radius;
}

// Whether a robot that was outside a wall a moment ago has drifted into it, or through it, to reach
// `place`.
bool Navigator::IsBehindWall(const Place& place) const {
  const Grid& grid = map_.grid();
  const std::optional<int> outside = progress_.came_from ? progress_.came_from
                                     : here_             ? std::optional(here_->state)
                                                         : std::nullopt;
  if (!drivable() || !outside || (map_.square(place.state).marks & kNearWall) == 0) return false;
  const Point from = PointOf(grid, *outside), span = PointOf(grid, place) - from;
  // After a longer jump, the robot has been carried or has relocalised.
  if (span.norm() > 2 * map_.base().footprint().radius + 2 ||
      (map_.square(*outside).marks & kWall) != 0)
    return false;
  const int pieces = 1 + static_cast<int>(2 * span.norm());
  for (int i = 1; i <= pieces; ++i) {
    if ((map_.square(CellAt(grid, from + span * i / pieces)).marks & kWall) != 0) return true;
  }
  return false;
}

void Navigator::MoveTo(const Place& place) {
  const Grid& grid = map_.grid();
  const std::optional<int> came_from = progress_.came_from;
  if (!IsBehindWall(place)) {
    progress_.came_from.reset();
  } else if (!came_from) {
    progress_.came_from = here_->state;
  }
  fresh_ = fresh_ && here_ && here_->state == place.state && here_->offset == place.offset;
  stale_ |= came_from != progress_.came_from || (came_from && !fresh_);
  const Point from = PointOf(grid, here_.value_or(place)), to = PointOf(grid, place);
  const double near = drivable() ? std::max(map_.base().footprint().radius, 1.0) : 0;
  while (!trip_.via.empty() &&
         (place.state == trip_.via[0].state ||
          (drivable() && DistanceToPiece(PointOf(grid, trip_.via[0]), from, to) <= near))) {
    trip_.via.erase(trip_.via.begin());
    ++progress_.via_passed;
  }
  here_ = place;
}

// The waypoint nearest the robot, and the first among equals. The search starts at the last
// waypoint reached, or a few before on a drivable route, and stops at the next via point.
size_t Navigator::NearestWaypoint() const {
  const Grid& grid = map_.grid();
  const Point here = PointOf(grid, drivable() ? *here_ : Place(here_->state));
  size_t nearest = reached_;
  double least = HUGE_VAL;
  const size_t first = reached_ - std::min<size_t>(reached_, drivable() ? 4 : 0);
  for (size_t i = first; i < route_->states.size(); ++i) {
    const double distance = (route_->PointAt(grid, i) - here).norm();
    if (distance < least) std::tie(least, nearest) = std::pair(distance, i);
    const bool going_away = least < 1 + map_.base().footprint().radius && distance > least + 2;
    if (least == 0 || (drivable() && going_away)) break;
    if (!trip_.via.empty() &&
        (route_->PointAt(grid, i) - PointOf(grid, trip_.via[0])).norm() < (drivable() ? 1 : 0.71))
      break;
  }
  return nearest;
}

Navigator::Guidance Navigator::Follow(size_t next, Route ahead, int moves) const {
  const Route& route = *route_;
  const size_t wanted = moves + size_t{1};
  const size_t end =
      std::min(next + wanted - std::min(wanted, ahead.states.size()), route.states.size());
  ahead.states.insert(ahead.states.end(), route.states.begin() + next, route.states.begin() + end);
  if (drivable())
    ahead.points.insert(ahead.points.end(), route.points.begin() + next,
                        route.points.begin() + end);
  ahead.remaining_costs = {route.remaining_costs[reached_]};
  ahead.escape_moves = std::max<int>(route.escape_moves - reached_, 0);
  return {std::move(ahead), end == route.states.size() && !waiting_,
          route.failure ? &route : nullptr};
}

std::optional<Navigator::Guidance> Navigator::Guide(int moves) {
  const Grid& grid = map_.grid();
  const int state = here_->state;
  const bool may_stop = trip_.via.empty() && !progress_.came_from &&
                        (map_.square(state).marks & (kOwnMarks | kFenceMarks)) == 0;
  if (may_stop && trip_.goal_tolerance > 0 &&
      Distance(*here_, trip_.goal) <= trip_.goal_tolerance) {
    return Guidance{.ahead = {.states = {state}}, .ends = true};
  }
  if (field_ != nullptr && trip_.via.empty() && !map_.changed() && field_->reaches(state)) {
    Route ahead{.states = {state}, .remaining_costs = {field_->cost(state)}};
    while (std::ssize(ahead.states) <= moves && ahead.states.back() != trip_.goal.state)
      ahead.states.push_back(field_->Next(ahead.states.back()));
    const bool ends = ahead.states.back() == trip_.goal.state;
    return Guidance{std::move(ahead), ends};
  }
  if (!route_ || stale_ ||
      (waiting_ && !fresh_ && Distance(*here_, trip_.goal) <= WaitingDistance()))
    return std::nullopt;
  if (route_->states.empty()) {
    // There was no way at the last Replan, and a move as small as pose noise does not warrant
    // another.
    const bool same = fresh_ || state == trip_.start.state ||
                      (drivable() && route_->failure->kind != RouteFailure::Kind::kBadStart &&
                       map_.square(state).marks == 0 && map_.square(trip_.start.state).marks == 0 &&
                       Distance(*here_, trip_.start) < map_.base().footprint().radius);
    return same ? std::optional(Guidance{.failed_route = &*route_}) : std::nullopt;
  }

  const size_t nearest = fresh_ ? 0 : NearestWaypoint();
  if (fresh_ || route_->states[nearest] == state) return Follow(reached_ = nearest, {}, moves);
  const Point here = PointOf(grid, *here_);
  const double off = (route_->PointAt(grid, nearest) - here).norm();
  if (!drivable() || off > std::max(map_.base().footprint().radius, 2.0) ||
      std::cmp_less(nearest, route_->escape_moves))
    return std::nullopt;
  size_t join = nearest;
  const auto is_via = [&](size_t i) {
    return !trip_.via.empty() && (route_->points[i] - PointOf(grid, trip_.via[0])).norm() < 1;
  };
  while (join + 1 < route_->states.size() && join < nearest + 2 + kMergeRatio * off &&
         !is_via(join))
    ++join;
  if (!IsClear(map_, here, route_->points[join])) return std::nullopt;
  reached_ = nearest;
  Route ahead{.states = {state}, .points = {here}};
  TraceCells(map_, {here, route_->points[join]}, ahead.states, ahead.points);
  Guidance guidance = Follow(join + 1, std::move(ahead), moves);
  guidance.ahead.remaining_costs[0] += off * map_.rate(state) / kMergeRatio;
  return guidance;
}

// Prepends to `route` a straight line back out of the wall, to where the robot came from.
void Navigator::LeadBack(Route& route) const {
  const Point here = PointOf(map_.grid(), *here_);
  Route back{.states = {here_->state}, .points = {here}};
  TraceCells(map_, {here, PointOf(map_.grid(), *progress_.came_from)}, back.states, back.points);
  const size_t moves = back.states.size() - 1;
  if (route.states.empty()) {
    route.states = {back.states.back()};
    route.points = {back.points.back()};
    route.remaining_costs = {0};
  }
  route.states.insert(route.states.begin(), back.states.begin(), back.states.end() - 1);
  route.points.insert(route.points.begin(), back.points.begin(), back.points.end() - 1);
  route.remaining_costs.insert(route.remaining_costs.begin(), moves, route.remaining_costs[0]);
  route.escape_moves += static_cast<int>(moves);
}

absl::Status Navigator::Replan(const Context& context) {
  const std::optional<Route> old = std::exchange(route_, std::nullopt);
  const double moved = Distance(*here_, trip_.start);
  trip_.start = progress_.came_from ? Place(*progress_.came_from) : *here_;
  Hints hints{.field = field_.get()};
  if (old && drivable() && !old->failure) {
    hints.current = &*old;
    hints.progress = reached_;
  }
  // The search of the cells is skipped only for a robot that had no way and has not moved since.
  const bool stuck = old && old->failure && old->states.empty() &&
                     old->failure->kind == RouteFailure::Kind::kNoWay &&
                     moved < map_.base().footprint().radius;
  stuck_replans_ = stuck ? (stuck_replans_ + 1) % kReplansPerCellSearch : 0;
  if (stuck_replans_ > 0) hints.failed_route = &*old;
  IRD_ASSIGN_OR_RETURN(Route route, router_->Find(map_, trip_, context, hints));

  // What stands on the goal may be gone by the time that the robot comes.
  const bool occupied = route.failure && route.failure->kind == RouteFailure::Kind::kBadGoal &&
                        (map_.base().square(trip_.goal.state).marks & kBarredMarks) == 0;
  waiting_ = false;
  if (occupied && map_.grid().options().frame && Distance(*here_, trip_.goal) > WaitingDistance()) {
    Trip near = trip_;
    near.goal_tolerance = WaitingDistance() - 1;
    IRD_ASSIGN_OR_RETURN(Route approach, router_->Find(map_, near, context, hints));
    waiting_ = !approach.failure;
    if (waiting_) route = std::move(approach);
  }
  if (progress_.came_from) LeadBack(route);
  route_ = std::move(route);
  reached_ = 0;
  stale_ = false;
  fresh_ = true;
  return absl::OkStatus();
}

}  // namespace ird
