// A* on a cost map, for the route that touches the fewest fenced cells first and costs least
// second.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/compute/context.h"
#include "core/routing/bucket_queue.h"
#include "core/routing/goal_field.h"
#include "core/routing/labels.h"
#include "core/routing/landmarks.h"
#include "core/routing/sensed_map.h"

namespace ird {

// Memory is reused from search to search, so each takes time only for the cells that it explores.
class Search {
 public:
  struct Start {
    int32_t state = 0;
    double cost = 0;
  };

  struct Problem {
    const SensedMap& map;
    absl::Span<const Start> starts;  // None of them barred.
    int goal = 0;
    // Either of these, for the shared map under `map`, makes the search faster.
    const GoalField* field = nullptr;
    const Landmarks* landmarks = nullptr;
  };

  static int64_t Bytes(const Grid& grid) {
    return Labels::Bytes(grid) + sizeof(int32_t) * grid.cell_count();
  }

  explicit Search(const Grid& grid)
      : labels_(grid), reached_(std::make_unique_for_overwrite<int32_t[]>(grid.cell_count() + 1)) {}

  // The states from one of the starts to the goal; none if there is no way.
  absl::StatusOr<std::vector<int32_t>> Run(const Problem& problem, const Context& context);

  // What the last run explored.
  absl::Span<const int32_t> reached() const { return {reached_.get(), reached_count_}; }

 private:
  struct Offer {
    double cost;
    int32_t state;
    int32_t move;
  };

  // These return the goal, a state from which the goal field leads to it, or BucketQueue::kNone.
  template <typename Bound>
  absl::StatusOr<int> SearchLevels(const Problem& problem, const Bound& bound,
                                   const Context& context);
  template <typename Bound>
  absl::StatusOr<int> SearchLevel(const Problem& problem, int touches, const Bound& bound,
                                  const Context& context);
  void Open(int state, double cost, int move) {
    reached_[reached_count_] = state;  // Kept if it is new; a branch here would be unpredictable.
    reached_count_ += labels_.cost(state) == Labels::kUnreached ? 1 : 0;
    labels_.Open(state, cost, move);
  }
  void DeferFencedMoves(const Problem& problem, int state, int touches);

  Labels labels_;
  BucketQueue queue_;
  double clear_below_ = 0;
  std::unique_ptr<int32_t[]> reached_;
  size_t reached_count_ = 0;
  // Deferred moves, keyed by the number of fence touches on the path that they end.
  std::map<int, std::vector<Offer>> levels_;
};

}  // namespace ird
