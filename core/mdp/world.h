// A world as a user gives it: a site for routes, an MDP for episodes, or a grid that is both.
#pragma once

#include <memory>
#include <optional>

#include "absl/status/statusor.h"
#include "core/mdp/mdp.h"

namespace ird {

class World {
 public:
  explicit World(Mdp mdp);
  // A grid with no episodes. `why` is the error that episodes() returns. If `why` is OK, the grid
  // is a site.
  explicit World(std::shared_ptr<const Site> site, int horizon = 0, absl::Status why = {});

  World On(Site site) const;  // The same grid world, with other cells.

  const std::shared_ptr<const Site>& site() const { return site_; }  // Null if it is tabular.
  // The MDP, or an error that says why there is none: no start, no horizon, or more than
  // kMaxStateSteps.
  const absl::StatusOr<Mdp>& episodes() const { return episodes_; }
  // Whether this is a grid with nothing to end an episode. On such a grid a proxy reward is a price
  // list.
  bool is_site() const { return is_site_; }

  const FeatureTable& features() const { return *features_; }
  int state_count() const { return state_count_; }
  int action_count() const { return action_count_; }
  int horizon() const { return horizon_; }  // 0 if there is none.

 private:
  std::shared_ptr<const Site> site_;
  absl::StatusOr<Mdp> episodes_;
  std::shared_ptr<const FeatureTable> features_;
  bool is_site_ = false;
  int state_count_;
  int action_count_;
  int horizon_;
};

}  // namespace ird
