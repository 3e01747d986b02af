// The price list that a designer's "gravel=dirt" stands for.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "ird/v1/mdp.pb.h"
#include "ird/v1/reward.pb.h"

namespace ird::cli {

// The prices in `text`, as in "gravel=dirt,mud=3*dirt,sand=-2", where `known` are those so far. A
// terrain that another is priced by is in the list too, so that the two are taken alike.
absl::StatusOr<v1::Weights> ReadPrices(v1::Weights known, const v1::Grid& grid,
                                       const std::string& text);

}  // namespace ird::cli
