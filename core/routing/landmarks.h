// Lower bounds on the cost between any two cells, from their costs to a few landmarks: going from
// a cell to the goal costs at least what it brings the robot nearer to a landmark. This is the ALT
// bound of Goldberg and Harrelson.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "core/compute/context.h"
#include "core/routing/cost_map.h"

namespace ird {

// The bounds hold for routes of free moves between unmarked cells.
class Landmarks {
 public:
  static constexpr int kCount = 8;
  // Rounded down to whole units and capped, so that a cell's costs fill one SIMD register.
  using Costs = std::array<int16_t, kCount>;

  // Rings the part of the map that is connected to `seed`, which must have no marks.
  static absl::StatusOr<Landmarks> Place(const CostMap& map, int seed, const Context& context);

  const Costs& costs(int state) const { return costs_[state]; }

  // Fetches the costs of the cells above and below.
  void Prefetch(int state) const {
    __builtin_prefetch(&costs_[std::max(state - width_, 0)]);
    __builtin_prefetch(&costs_[std::min<size_t>(state + width_, costs_.size() - 1)]);
  }

  double Bound(const Costs& from, const Costs& to) const {
    int16_t most = 0;
    for (int i = 0; i < kCount; ++i) most = std::max(most, static_cast<int16_t>(from[i] - to[i]));
    return (most - 1) * unit_;  // Rounding may have added up to one.
  }

 private:
  Landmarks() = default;

  std::vector<Costs> costs_;
  double unit_ = 0;
  int width_ = 0;
};

}  // namespace ird
