#include "server/planners/routers.h"

#include <malloc.h>
#include <sys/resource.h>

#include "absl/strings/str_format.h"

namespace ird::server {
namespace {

constexpr int kBackgroundNiceness = 10;

// The cache key of a setting's rates. Empty for an inline world or a reward table, which have no
// uid and are too large to put in a key.
std::string RatesKey(const Setting& setting) {
  std::string key = setting.world.uid;
  const Reward& reward = setting.reward;
  if (key.empty()) return "";
  if (reward.belief != nullptr) {
    absl::StrAppendFormat(&key, " posterior %s %a %d", reward.posterior_uid, setting.risk.alpha,
                          setting.risk.fence);
    for (const std::string& name : setting.risk.zero_layers)
      absl::StrAppend(&key, " ", name.size(), ":", name);
    return key;
  }
  const auto* weights = std::get_if<NamedValues>(&reward.literal);
  if (weights == nullptr) return "";
  for (const auto& [name, weight] : *weights)
    absl::StrAppendFormat(&key, " %d:%s=%a", name.size(), name, weight);
  return key;
}

template <typename... Parts>
std::string Extended(const std::string& key, const absl::FormatSpec<Parts...>& format,
                     const Parts&... parts) {
  return key.empty() ? "" : absl::StrCat(absl::StrFormat(format, parts...), " ", key);
}

Shared<Plane<float>> ClearancesOf(Call& call, const std::string& key, const CellRates& rates,
                                  bool walls_only) {
  return call.Cached<Plane<float>>(
      Extended(key, "%d", walls_only), [&](Call& call) -> Shared<Plane<float>> {
        IRD_ASSIGN_OR_RETURN(Plane<float> clearances,
                             CostMap::FindClearances(rates, walls_only, call.context()));
        return std::make_shared<const Plane<float>>(std::move(clearances));
      });
}

// For work that only saves time. It must leave half of the memory for essential work.
bool HasRoomToSpare(Backend& backend, int64_t bytes) {
  const auto has_room = [&] {
    return backend.UsedBytes() + bytes <= backend.capacity.memory_bytes / 2;
  };
  if (bytes < backend.capacity.memory_bytes / 2) backend.cache.FreeUntil(has_room);
  return has_room();
}

}  // namespace

absl::StatusOr<std::shared_ptr<const Site>> SiteOf(const Setting& setting) {
  const StoredWorld& stored = setting.world;
  if (stored.world->site() == nullptr) {
    return Invalid(stored.uid.empty() ? "inline_mdp" : "mdp",
                   "is tabular, but routes are found on grids");
  }
  // The pointer shares ownership of the world, so that the cache keeps the world while the site is
  // in use.
  return std::shared_ptr<const Site>(stored.world, stored.world->site().get());
}

Shared<CellRates> LoadRates(Call& call, const Setting& setting) {
  IRD_ASSIGN_OR_RETURN(const std::shared_ptr<const Site> site, SiteOf(setting));
  return call.Cached<CellRates>(RatesKey(setting), [&](Call& call) -> Shared<CellRates> {
    const Reward& reward = setting.reward;
    IRD_ASSIGN_OR_RETURN(
        CellRates rates,
        reward.belief != nullptr
            ? CellRates::Cautious(site, reward.belief, setting.risk, call.context())
            : CellRates::Literal(site, reward.literal, call.context()));
    return std::make_shared<const CellRates>(std::move(rates));
  });
}

Shared<Plane<float>> LoadClearances(Call& call, const Setting& setting) {
  IRD_ASSIGN_OR_RETURN(const auto rates, LoadRates(call, setting));
  return ClearancesOf(call, RatesKey(setting), *rates, false);
}

Shared<SharedRouter> SharedRouter::Load(Call& call, const Setting& setting, const Robot& robot) {
  const std::string rates_key = RatesKey(setting);
  const std::string key =
      Extended(rates_key, "%a %a %d", robot.radius, robot.margin.value_or(-1), robot.walls_only);
  return call.Cached<SharedRouter>(key, [&](Call& call) -> Shared<SharedRouter> {
    IRD_ASSIGN_OR_RETURN(auto rates, LoadRates(call, setting));
    std::shared_ptr<const Plane<float>> clearances;
    if (robot.margin) {
      IRD_ASSIGN_OR_RETURN(clearances, ClearancesOf(call, rates_key, *rates, robot.walls_only));
    }
    IRD_ASSIGN_OR_RETURN(CostMap map, CostMap::Create(std::move(rates), robot,
                                                      std::move(clearances), call.context()));
    return std::make_shared<const SharedRouter>(key, std::move(map));
  });
}

absl::StatusOr<Route> SharedRouter::Find(Call& call, const Trip& trip) const {
  IRD_ASSIGN_OR_RETURN(Route route, router_.Find(SensedMap(router_.map()), trip, call.context()));
  Backend& backend = call.backend();
  if (!key_.empty() && backend.UsedBytes() < backend.capacity.memory_bytes / 2 &&
      router_.ClaimLandmarks()) {
    placer_ = std::jthread([this, &backend](const std::stop_token& stop) {
      // On Linux, this affects only this thread.
      setpriority(PRIO_PROCESS, 0, kBackgroundNiceness);
      // This thread must not evict from the cache, which could destroy this very router.
      const Context context = {
          .interrupt =
              [&] { return stop.stop_requested() ? absl::CancelledError() : absl::OkStatus(); },
          .make_room =
              [&](int64_t bytes) {
                return backend.UsedBytes() + bytes < backend.capacity.memory_bytes * 3 / 4
                           ? absl::OkStatus()
                           : absl::CancelledError();
              }};
      // Storing a map and inferring from it leave map-sized holes in the heap, and so does placing
      // landmarks.
      malloc_trim(0);
      router_.PlaceLandmarks(context).IgnoreError();  // Routes work without landmarks.
      malloc_trim(0);
    });
  }
  return route;
}

Shared<GoalField> SharedRouter::LoadField(Call& call, int goal) const {
  if (router_.map().steering() || router_.map().square(goal).marks != 0) return nullptr;
  Shared<GoalField> field =
      call.Cached<GoalField>(Extended(key_, "%d", goal), [&](Call& call) -> Shared<GoalField> {
        if (!HasRoomToSpare(call.backend(), Labels::Bytes(grid())))
          return absl::ResourceExhaustedError("");
        auto made = std::make_shared<GoalField>(grid());
        IRD_RETURN_IF_ERROR(made->Flood(router_.map(), goal, call.context()));
        return made;
      });
  if (absl::IsResourceExhausted(field.status())) return nullptr;
  return field;
}

absl::StatusOr<std::vector<Detour>> FindDetours(Call& call, const Setting& setting, Robot robot,
                                                const SensedMap& map, Trip trip,
                                                const Route& route) {
  if (route.states.size() < 2 || route.failure) return std::vector<Detour>();
  robot.walls_only = true;
  IRD_ASSIGN_OR_RETURN(const auto plain, SharedRouter::Load(call, {.world = setting.world}, robot));
  if (trip.goal.state != route.states.back()) trip.goal = route.states.back();
  IRD_ASSIGN_OR_RETURN(const Route direct, plain->Find(call, trip));
  return direct.failure ? std::vector<Detour>() : ird::FindDetours(map, route, direct);
}

}  // namespace ird::server
