// The small training MDP that stands in for a site, which is too large to sweep.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/compute/context.h"
#include "core/mdp/mdp.h"

namespace ird {

struct CoarseSite {
  std::shared_ptr<const Mdp> mdp;  // With the site's feature names, in the same order.
  // By kind of the site's features: how many full-resolution cells were kept. Feature scales, the
  // prior and the fence come from these, since tile means hide narrow strips.
  Vector kept_counts;
  int tile_size = 0;
  std::vector<std::string> unpriced_features;
};

// Leaves out the cells that have a feature not in `priced`. Its goal state has no features.
absl::StatusOr<CoarseSite> CoarsenSite(const Mdp& site, const std::vector<std::string>& priced,
                                       const Context& context);

}  // namespace ird
