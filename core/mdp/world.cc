#include "core/mdp/world.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/mdp/limits.h"

namespace ird {
namespace {

constexpr int64_t kHorizonPerMove = 8;  // Room for detours and slips.

}  // namespace

World::World(Mdp tabular)
    : features_(std::make_shared<Mdp>(tabular), &tabular.features()),
      state_count_(tabular.state_count()),
      action_count_(tabular.action_count()),
      horizon_(tabular.horizon()) {
  Adopt(std::move(tabular));
}

World::World(Site site, std::optional<Cell> start, int horizon)
    : site_(std::make_shared<Site>(std::move(site))),
      features_(site_, &site_->features),
      is_site_(horizon == 0 && !site_->grid.Has(Grid::kGoal)),
      state_count_(site_->grid.cell_count()),
      action_count_(site_->grid.action_count()),
      horizon_(horizon) {
  if (is_site_) {
    episodes_ = absl::FailedPreconditionError(
        "a grid with no goal and no horizon is a site, which has no episodes: give it a goal or a "
        "horizon, or ask for a route");
    return;
  }
  if (!start) {
    episodes_ = absl::FailedPreconditionError("grid.start is not set, and an episode needs it");
    return;
  }
  const int state = site_->grid.StateOf(*start);
  if (horizon == 0) {
    const auto farthest = std::ssize(FindReach(Mdp(site_, state, 1), state_count_).ends) - 1;
    horizon_ = std::clamp<int64_t>(kHorizonPerMove * farthest, 1, kMaxHorizon);
  }
  Adopt(Mdp(site_, state, horizon_));
}

void World::Adopt(Mdp mdp) {
  if (int64_t{state_count_} * horizon_ <= kMaxStateSteps) {
    episodes_ = std::move(mdp);
    return;
  }
  episodes_ = absl::ResourceExhaustedError(
      absl::StrCat(state_count_, " states times a horizon of ", horizon_, " is over the limit of ",
                   kMaxStateSteps, ": shorten the horizon, or ask for a route, which needs none"));
}

}  // namespace ird
