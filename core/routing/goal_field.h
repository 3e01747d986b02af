// The cheapest way to one goal from everywhere.
#pragma once

#include "absl/status/status.h"
#include "core/compute/context.h"
#include "core/routing/cost_map.h"
#include "core/routing/labels.h"

namespace ird {

// Over free moves only: it reaches no marked cell, and none that the fence cuts off. Streams to one
// goal share it, read their steps from it, and use it to guide the search after a change.
class GoalField {
 public:
  explicit GoalField(const Grid& grid) : labels_(grid) {}

  // Dijkstra's search backwards from `goal`, which must have no marks.
  absl::Status Flood(const CostMap& map, int goal, const Context& context);

  bool reaches(int state) const { return cost(state) != Labels::kUnreached; }
  double cost(int state) const { return labels_.cost(state); }
  int Next(int state) const { return labels_.Previous(state); }

 private:
  Labels labels_;
};

}  // namespace ird
