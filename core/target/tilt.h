// The search for the one λ at which the maximum-entropy agent for λ × reward meets a target.
#pragma once

#include "absl/status/statusor.h"
#include "core/compute/context.h"
#include "core/mdp/mdp.h"
#include "core/target/range.h"

namespace ird {

struct Tilt {
  double lambda = 0;  // Infinite at the ends of the range.
  int sweeps = 0;     // How many sweeps the search took.
};

// `target` must lie within `range`.
absl::StatusOr<Tilt> FindTilt(const Mdp& mdp, const Quantity& quantity, const TotalRange& range,
                              double target, const Context& context);

}  // namespace ird
