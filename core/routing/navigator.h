// Leads one robot to its goal from wherever it turns out to be, as its map changes.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/routing/router.h"

namespace ird {

// Every part of a cheapest route is a cheapest route, so a robot that keeps to its route needs no
// search. Nor does one that strays on an unchanged map, where there is a field.
class Navigator {
 public:
  struct Guidance {
    std::vector<int32_t> states;  // The robot's, and those that come next. None if it cannot be.
    double remaining_cost = 0;
    bool escaping = false;            // The robot is being led off ground that it should not be on.
    const Route* hindered = nullptr;  // The route that they are part of, if it has an obstacle.
  };

  // `field` is for `goal`, or null.
  Navigator(std::shared_ptr<const Router> router, std::shared_ptr<const GoalField> field, int goal,
            bool allow_unfamiliar);

  const SensedMap& map() const { return map_; }
  int goal() const { return trip_.goal; }

  absl::Status Apply(const CellChanges& changes, const Context& context);

  // Up to `moves` moves on from `state`. None if that takes a Replan first.
  std::optional<Guidance> Guide(int state, int moves);
  absl::Status Replan(int state, const Context& context);

 private:
  std::shared_ptr<const Router> router_;
  std::shared_ptr<const GoalField> field_;
  SensedMap map_;
  Trip trip_;
  std::optional<Route> route_;
  size_t progress_ = 0;  // Where on the route the robot last was.
};

}  // namespace ird
