// The routers that requests name by their world, reward, risk and radius, shared through the cache.
#pragma once

#include <memory>
#include <string>
#include <thread>

#include "core/risk/risk.h"
#include "core/routing/router.h"
#include "ird/v1/route.pb.h"
#include "server/call.h"
#include "server/catalog/catalog.h"

namespace ird::server {

class SharedRouter {
 public:
  SharedRouter(std::string key, CellRates rates, double radius)
      : key_(std::move(key)), router_(std::move(rates), radius) {}

  // Refusals name fields as PlanRouteRequest does.
  static absl::StatusOr<std::shared_ptr<const SharedRouter>> Load(const Call& call,
                                                                  const StoredWorld& world,
                                                                  const Reward& reward,
                                                                  const Risk& risk, double radius);

  const Router& router() const { return router_; }
  const Grid& grid() const { return router_.map().grid(); }
  int64_t bytes() const { return router_.bytes(); }

  // On the map as it is stored. Once a map is in demand, this starts placing its landmarks in the
  // background, so that no caller waits for them.
  absl::StatusOr<Route> Find(const Call& call, const Trip& trip) const;

  // Null where the goal has none, or there is no memory for it.
  absl::StatusOr<std::shared_ptr<const GoalField>> LoadField(const Call& call, int goal) const;

 private:
  const std::string key_;  // Empty if this is not kept.
  const Router router_;
  mutable std::jthread placer_;  // Set once, by whoever claims the landmarks; stopped first.
};

// For the request's world, reward, risk and radius.
absl::StatusOr<std::shared_ptr<const SharedRouter>> ResolveRouter(
    const Call& call, const v1::PlanRouteRequest& request);

}  // namespace ird::server
