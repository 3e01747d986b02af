#include "server/planners/routers.h"

#include <malloc.h>
#include <sys/resource.h>

#include "absl/strings/str_format.h"
#include "server/convert/reward.h"
#include "server/convert/route.h"

namespace ird::server {
namespace {

constexpr int kBackgroundNiceness = 10;

// Empty where something has no uid, and is too large to stand in a key itself.
std::string RouterKey(const StoredWorld& world, const Reward& reward, const Risk& risk,
                      double radius) {
  if (world.uid.empty()) return "";
  std::string key = absl::StrFormat("%s %a", world.uid, radius);
  if (reward.belief != nullptr) {
    absl::StrAppendFormat(&key, " posterior %s %a %d", reward.posterior_uid, risk.alpha,
                          risk.fence);
    for (const std::string& name : risk.zero_layers)
      absl::StrAppend(&key, " ", name.size(), ":", name);
    return key;
  }
  const auto* weights = std::get_if<NamedValues>(&reward.literal);
  if (weights == nullptr) return "";
  for (const auto& [name, weight] : *weights) {
    absl::StrAppendFormat(&key, " %d:%s=%a", name.size(), name, weight);
  }
  return key;
}

}  // namespace

absl::StatusOr<std::shared_ptr<const SharedRouter>> SharedRouter::Load(const Call& call,
                                                                       const StoredWorld& world,
                                                                       const Reward& reward,
                                                                       const Risk& risk,
                                                                       double radius) {
  if (world.world->site() == nullptr) {
    return Invalid(world.uid.empty() ? "inline_mdp" : "mdp",
                   "is tabular, but routes are found on grids");
  }
  // Through the world, so that its memory stays counted.
  const std::shared_ptr<const Site> site(world.world, world.world->site().get());
  IRD_RETURN_IF_ERROR(CheckRadius(radius));
  const std::string key = RouterKey(world, reward, risk, radius);
  return call.Cached<SharedRouter>(
      key, [&]() -> absl::StatusOr<std::shared_ptr<const SharedRouter>> {
        IRD_ASSIGN_OR_RETURN(const Reservation memory,
                             call.Reserve(Router::SearchBytes(site->grid)));
        IRD_ASSIGN_OR_RETURN(CellRates rates,
                             reward.belief != nullptr
                                 ? CellRates::Cautious(site, reward.belief, risk, call.context())
                                 : CellRates::Literal(site, reward.literal));
        return std::make_shared<const SharedRouter>(key, std::move(rates), radius);
      });
}

absl::StatusOr<Route> SharedRouter::Find(const Call& call, const Trip& trip) const {
  IRD_ASSIGN_OR_RETURN(const Reservation memory, call.Reserve(Router::SearchBytes(grid())));
  IRD_ASSIGN_OR_RETURN(Route route, router_.Find(SensedMap(router_.map()), trip, call.context()));
  if (router_.ClaimLandmarks()) {
    placer_ = std::jthread([this](const std::stop_token& stop) {
      setpriority(PRIO_PROCESS, 0, kBackgroundNiceness);  // On Linux, of this thread alone.
      const Context context = {.interrupt = [&] {
        return stop.stop_requested() ? absl::CancelledError() : absl::OkStatus();
      }};
      // Storing and learning leave map-sized holes in the heap, and so does this.
      malloc_trim(0);
      router_.PlaceLandmarks(context).IgnoreError();  // It fails only when stopped.
      malloc_trim(0);
    });
  }
  return route;
}

absl::StatusOr<std::shared_ptr<const GoalField>> SharedRouter::LoadField(const Call& call,
                                                                         int goal) const {
  if (router_.map().square(goal).marks != 0) return nullptr;
  // Fields only save time, so they leave half of the budget for what cannot be done without.
  const MemoryBudget& memory = call.backend().memory;
  const std::string key = key_.empty() ? "" : absl::StrCat(goal, " ", key_);
  auto field =
      call.Cached<GoalField>(key, [&]() -> absl::StatusOr<std::shared_ptr<const GoalField>> {
        const int64_t bytes = Router::SearchBytes(grid());
        call.backend().cache.Free(memory.reserved() + bytes - memory.limit() / 2);
        if (memory.reserved() + bytes > memory.limit() / 2) return absl::ResourceExhaustedError("");
        auto made = std::make_shared<GoalField>(grid());
        IRD_RETURN_IF_ERROR(made->Flood(router_.map(), goal, call.context()));
        return made;
      });
  if (absl::IsResourceExhausted(field.status())) return nullptr;
  return field;
}

absl::StatusOr<std::shared_ptr<const SharedRouter>> ResolveRouter(
    const Call& call, const v1::PlanRouteRequest& request) {
  IRD_ASSIGN_OR_RETURN(const Risk risk, ToRisk(request.risk(), request.reward(), RiskUse::kRoute));
  IRD_ASSIGN_OR_RETURN(const StoredWorld world, ResolveWorld(call, request));
  IRD_ASSIGN_OR_RETURN(const Reward reward, ResolveReward(call, request.reward()));
  return SharedRouter::Load(call, world, reward, risk, request.robot_radius());
}

}  // namespace ird::server
