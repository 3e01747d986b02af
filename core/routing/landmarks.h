// The ALT heuristic for A* (Goldberg and Harrelson 2005). By the triangle inequality, the cost from
// a cell to the goal is at least the cell's cost to a landmark less the goal's cost to it.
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
  static constexpr int kMostCount = 8;
  // Rounded down to whole units and capped, so that a cell's costs fill one SIMD register.
  using Costs = std::array<int16_t, kMostCount>;

  // Places landmarks round the edge of the part of the map that is connected to `seed`, which must
  // have no marks.
  static absl::StatusOr<Landmarks> Place(const CostMap& map, int seed, const Context& context);

  // Entries past the last landmark are at the cap, so that they bound nothing.
  Costs OfGoal(int goal) const;

  double Bound(int state, const Costs& goal) const {
    const int16_t* costs = At(state);
    int16_t most = 0;
    for (int i = 0; i < kMostCount; ++i) {
      most = std::max(most, static_cast<int16_t>(costs[i] - goal[i]));
    }
    return (most - 1) * unit_;  // Rounding may have added up to one.
  }

  // Fetches the costs of the cells above and below.
  void Prefetch(int state) const {
    __builtin_prefetch(At(std::max(state - width_, 0)));
    __builtin_prefetch(At(std::min(state + width_, cell_count_)));
  }

 private:
  explicit Landmarks(const Grid& grid);

  const int16_t* At(int state) const { return &costs_[static_cast<size_t>(state) * count_]; }

  int width_;
  int cell_count_;
  int count_;
  std::vector<int16_t> costs_;  // By state and landmark, with padding for the last state's Bound.
  double unit_ = 0;
};

}  // namespace ird
