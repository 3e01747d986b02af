// Observations that need no episodes: price lists, and picks among prices on a site.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/inference/observation.h"

namespace ird {

// `world` must be a grid, and the proxy must give weights.
absl::StatusOr<Observation> ObservePrices(const World& world, const Proxy& proxy);

// `rejected` has a row of weights for each proxy that was not picked.
absl::StatusOr<Observation> ObservePricePick(const Site& site, const Proxy& proxy,
                                             const Matrix& rejected);

// Returns, for each row of weights in `choices`, the feature totals of a robot that follows it over
// a family of imagined trips. For each feature in which the rows differ, the robot can cross a
// patch of that feature or take a detour, of any length, over ordinary ground. The row nearest to
// the true price earns most under it. Cells with a feature that is not `named` are ignored.
Matrix DetourTotals(const Site& site, const std::vector<std::string>& named, const Matrix& choices);

}  // namespace ird
