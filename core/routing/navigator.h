// Leads one robot to its goal from wherever it turns out to be, as its map changes.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/routing/router.h"

namespace ird {

// No search is needed while the robot keeps near its route. With a goal field and an unchanged map,
// none is needed wherever the robot goes.
class Navigator {
 public:
  struct Guidance {
    // The route from the robot's cell on. It has no states if the robot has no way forward. Of its
    // measures, only the first remaining cost and the escape moves are set.
    Route ahead;
    bool ends = false;                    // Whether `ahead` reaches the route's last waypoint.
    const Route* failed_route = nullptr;  // The whole route, if it has an obstacle.
  };

  // What a robot has done that its position does not show.
  struct Progress {
    int via_passed = 0;
    std::optional<int> came_from;  // While it has drifted into a wall: the last state outside it.

    bool operator==(const Progress&) const = default;
  };

  explicit Navigator(std::shared_ptr<const Router> router)
      : router_(std::move(router)), map_(router_->map()) {}

  const SensedMap& map() const { return map_; }
  const Trip& trip() const { return trip_; }  // Its start is that of the last Replan.
  const std::optional<Route>& route() const { return route_; }
  const Progress& progress() const { return progress_; }

  // Starts a new trip, ignoring `trip.start`. `field` is the goal field for `trip.goal`, or null.
  void SetTrip(Trip trip, std::shared_ptr<const GoalField> field,
               const Progress& progress = {0, std::nullopt});
  absl::Status Apply(const CellChanges& changes, const Context& context);

  void MoveTo(const Place& place);
  // The next `moves` moves or fewer, or nullopt if Replan must be called first. MoveTo must have
  // been called.
  std::optional<Guidance> Guide(int moves);
  absl::Status Replan(const Context& context);

 private:
  bool drivable() const { return map_.base().steering().has_value(); }
  double Distance(const Place& a, const Place& b) const {
    return (PointOf(map_.grid(), a) - PointOf(map_.grid(), b)).norm();
  }
  double WaitingDistance() const;
  bool IsBehindWall(const Place& place) const;
  size_t NearestWaypoint() const;
  Guidance Follow(size_t next, Route ahead, int moves) const;
  void LeadBack(Route& route) const;

  std::shared_ptr<const Router> router_;
  std::shared_ptr<const GoalField> field_;
  SensedMap map_;
  Trip trip_;  // Without the points that have been passed.
  Progress progress_;
  std::optional<Place> here_;
  std::optional<Route> route_;
  size_t reached_ = 0;     // The waypoint at which the robot last was.
  bool stale_ = false;     // The map has changed under the route.
  bool fresh_ = false;     // The robot has not moved since the route was planned.
  bool waiting_ = false;   // The goal is occupied, so the route ends near it.
  int stuck_replans_ = 0;  // Replans in a row that searched only the blocks, and found no way.
};

}  // namespace ird
