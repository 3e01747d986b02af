// Routers, shared through the cache by all requests with the same world, reward, risk and robot.
#pragma once

#include <memory>
#include <string>
#include <thread>

#include "core/routing/explanation.h"
#include "core/routing/router.h"
#include "server/planners/setting.h"

namespace ird::server {

// Refusals name fields as PlanRouteRequest does.
absl::StatusOr<std::shared_ptr<const Site>> SiteOf(const Setting& setting);

// These two do not depend on the robot, so all robots on a map share them.
Shared<CellRates> LoadRates(Call& call, const Setting& setting);
Shared<Plane<float>> LoadClearances(Call& call, const Setting& setting);

class SharedRouter {
 public:
  SharedRouter(std::string key, CostMap map) : key_(std::move(key)), router_(std::move(map)) {}

  static Shared<SharedRouter> Load(Call& call, const Setting& setting, const Robot& robot);

  const Router& router() const { return router_; }
  const Grid& grid() const { return router_.map().grid(); }

  // Finds a route on the map without any sensed changes. Once a map is in demand, this also starts
  // placing its landmarks in the background, so that no caller waits for them.
  absl::StatusOr<Route> Find(Call& call, const Trip& trip) const;

  // The field that streams to `goal` share. Null for a drivable route, for a goal on or near a
  // wall, a keep-out zone or unfamiliar ground, or if memory is short.
  Shared<GoalField> LoadField(Call& call, int goal) const;

 private:
  const std::string key_;  // Empty if this router is not cached.
  const Router router_;
  // Places the landmarks. Set once, and declared last so that it stops before `router_` is
  // destroyed.
  mutable std::jthread placer_;
};

// Where `route`, which is for `trip` on `map`, departs from a route that avoids only walls.
absl::StatusOr<std::vector<Detour>> FindDetours(Call& call, const Setting& setting, Robot robot,
                                                const SensedMap& map, Trip trip,
                                                const Route& route);

}  // namespace ird::server
