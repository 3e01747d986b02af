#include "core/mdp/world.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "core/mdp/limits.h"

namespace ird {

World::World(Mdp mdp)
    : site_(mdp.shared_site()),
      features_(std::make_shared<Mdp>(mdp), &mdp.features()),
      state_count_(mdp.state_count()),
      action_count_(mdp.action_count()),
      horizon_(mdp.horizon()) {
  if (int64_t{state_count_} * horizon_ <= kMaxStateSteps) {
    episodes_ = std::move(mdp);
    return;
  }
  episodes_ = absl::ResourceExhaustedError(
      absl::StrCat(state_count_, " states times a horizon of ", horizon_, " is over the limit of ",
                   kMaxStateSteps, ": shorten the horizon, or ask for a route, which needs none"));
}

World::World(std::shared_ptr<const Site> site, int horizon, absl::Status why)
    : site_(std::move(site)),
      features_(site_, &site_->features),
      is_site_(why.ok()),
      state_count_(site_->grid.cell_count()),
      action_count_(site_->grid.action_count()),
      horizon_(horizon) {
  episodes_ = is_site_ ? absl::FailedPreconditionError(
                             "a grid with no goal and no horizon is a site, which has no episodes: "
                             "give it a goal or a horizon, or ask for a route")
                       : std::move(why);
}

World World::On(Site site) const {
  if (episodes_.ok()) return World(episodes_->On(std::move(site)));
  return World(std::make_shared<Site>(std::move(site)), horizon_,
               is_site_ ? absl::OkStatus() : episodes_.status());
}

}  // namespace ird
