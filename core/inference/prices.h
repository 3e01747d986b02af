// Observations that need no episodes: price lists, and picks among prices on a site.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/inference/observation.h"

namespace ird {

// `world` is a grid, and the proxy gives weights.
absl::StatusOr<Observation> ObservePrices(const World& world, const Proxy& proxy);

// `rejected` is proxy by feature.
absl::StatusOr<Observation> ObservePricePick(const Site& site, const Proxy& proxy,
                                             const Matrix& rejected);

// The feature totals of a robot that follows each row of `choices` over trips of every kind: for
// each feature in which the rows differ, it can cross a patch of it or take a detour of any length
// over ordinary ground. Under a true price, the row nearest to that price earns most. Cells with a
// feature that is not `named` play no part.
Matrix DetourTotals(const Site& site, const std::vector<std::string>& named, const Matrix& choices);

}  // namespace ird
