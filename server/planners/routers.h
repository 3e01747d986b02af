// The routers that requests name by their world, reward, risk and robot, shared through the cache.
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

// Every robot on a map shares these two.
Shared<CellRates> LoadRates(Call& call, const Setting& setting);
Shared<Plane<float>> LoadClearances(Call& call, const Setting& setting);

class SharedRouter {
 public:
  SharedRouter(std::string key, CostMap map) : key_(std::move(key)), router_(std::move(map)) {}

  static Shared<SharedRouter> Load(Call& call, const Setting& setting, const Robot& robot);

  const Router& router() const { return router_; }
  const Grid& grid() const { return router_.map().grid(); }

  // On the map as it is stored. Once a map is in demand, this starts placing its landmarks in the
  // background, so that no caller waits for them.
  absl::StatusOr<Route> Find(Call& call, const Trip& trip) const;

  // Null where the goal has none, it would not help, or there is no memory for it.
  Shared<GoalField> LoadField(Call& call, int goal) const;

 private:
  const std::string key_;  // Empty if this is not kept.
  const Router router_;
  mutable std::jthread placer_;  // Set once, by whoever claims the landmarks; stopped first.
};

// Where `route`, for that trip on `map`, leaves the one that would heed only walls.
absl::StatusOr<std::vector<Detour>> FindDetours(Call& call, const Setting& setting, Robot robot,
                                                const SensedMap& map, Trip trip,
                                                const Route& route);

}  // namespace ird::server
