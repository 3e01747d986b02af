#include "server/catalog/routers.h"

#include <malloc.h>
#include <sys/resource.h>

#include "absl/strings/str_format.h"
#include "server/convert/route.h"

namespace ird::server {
namespace {

constexpr int kBackgroundNiceness = 10;

// Empty where something has no uid, and is too large to stand in a key itself.
std::string RouterKey(const World& world, const Reward& reward, const Risk& risk, double radius) {
  if (world.uid.empty()) return "";
  std::string key = absl::StrFormat("%s %a", world.uid, radius);
  if (reward.posterior != nullptr) {
    return absl::StrFormat("%s posterior %s %a %d", key, reward.posterior_uid, risk.alpha,
                           risk.fence);
  }
  const auto* weights = std::get_if<NamedValues>(&reward.literal);
  if (weights == nullptr) return "";
  for (const auto& [name, weight] : *weights) {
    absl::StrAppendFormat(&key, " %d:%s=%a", name.size(), name, weight);
  }
  return key;
}

}  // namespace

absl::StatusOr<const Grid*> GridOf(const World& world) {
  if (world.mdp->grid() != nullptr) return world.mdp->grid();
  return Invalid(world.uid.empty() ? "inline_mdp" : "mdp",
                 "is tabular, but routes are found on grids");
}

absl::StatusOr<std::shared_ptr<const SharedRouter>> SharedRouter::Load(
    const Call& call, const World& world, const Reward& reward, const Risk& risk, double radius) {
  IRD_ASSIGN_OR_RETURN(const Grid* grid, GridOf(world));
  IRD_RETURN_IF_ERROR(CheckRadius(radius));
  if (reward.posterior != nullptr && risk.scope != RiskScope::kStep) {
    return Invalid("risk.scope", "is RISK_SCOPE_TRAJECTORY, but a route is judged step by step");
  }
  const std::string key = RouterKey(world, reward, risk, radius);
  return call.Cached<SharedRouter>(
      key, [&]() -> absl::StatusOr<std::shared_ptr<const SharedRouter>> {
        IRD_ASSIGN_OR_RETURN(const Reservation memory, call.Reserve(Router::SearchBytes(*grid)));
        IRD_ASSIGN_OR_RETURN(
            Tariff tariff, reward.posterior != nullptr
                               ? Tariff::Cautious(world.mdp, reward.posterior, risk, call.context())
                               : Tariff::Literal(world.mdp, reward.literal));
        return std::make_shared<const SharedRouter>(key, std::move(tariff), radius);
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

}  // namespace ird::server
