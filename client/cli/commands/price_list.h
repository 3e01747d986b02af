// The direct answer, "gravel costs about as much as dirt", as a price list for a site.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "ird/v1/mdp.pb.h"
#include "ird/v1/reward.pb.h"

namespace ird::cli {

// Adds to `prices` the comma-separated entries of `text`: "gravel=dirt", "mud=2.5*dirt" or
// "sand=-3".
absl::StatusOr<v1::Weights> AddPrices(v1::Weights prices, const std::string& text);

// The same map with no start, goal or horizon. A proxy on a site speaks only for the terrain that
// it prices, while one on any other world would make all its terrain familiar, lava included.
v1::Mdp AsSite(v1::Grid grid);

}  // namespace ird::cli
