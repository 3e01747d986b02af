// The cheapest way to one goal from everywhere.
#pragma once

#include "absl/status/status.h"
#include "core/compute/context.h"
#include "core/routing/cost_map.h"
#include "core/routing/labels.h"

namespace ird {

// The field follows free moves only, so it reaches no marked cell and no cell that the fence cuts
// off. Streams with the same goal share one field, read their steps from it, and use it as the
// heuristic for a search after the map changes.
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
