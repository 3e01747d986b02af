// Leads one robot to its goal from wherever it turns out to be, as its map changes.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/routing/router.h"

namespace ird {

// A robot that keeps near its route needs no search. Nor does one that strays on an unchanged map,
// where there is a field.
class Navigator {
 public:
  struct Guidance {
    // From the robot's own cell on. It has no states where the robot cannot be, and of the measures
    // only the first remaining cost and the escape moves.
    Route ahead;
    bool ends = false;                // At the route's last waypoint.
    const Route* hindered = nullptr;  // The route that it is part of, if that has an obstacle.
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
  const Trip& trip() const { return trip_; }  // From where the route was planned.
  const std::optional<Route>& route() const { return route_; }
  const Progress& progress() const { return progress_; }

  // The trip's start plays no part. `field` is for its goal, or null.
  void Aim(Trip trip, std::shared_ptr<const GoalField> field,
           const Progress& progress = {0, std::nullopt});
  absl::Status Apply(const CellChanges& changes, const Context& context);

  void MoveTo(const Place& place);
  // Up to `moves` moves on. None if that takes a Replan first.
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
  size_t reached_ = 0;    // The waypoint at which the robot last was.
  bool stale_ = false;    // The map has changed under the route.
  bool fresh_ = false;    // It was planned from the very place where the robot is.
  bool waiting_ = false;  // It leads only near the goal, on which there is an obstacle.
  int doubts_ = 0;        // Replans in a row that searched only the blocks, and found no way.
};

}  // namespace ird
