// Finds routes on one cost map, for any number of callers at once.
#pragma once

#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "core/compute/context.h"
#include "core/compute/mutex.h"
#include "core/routing/escape.h"
#include "core/routing/route.h"

namespace ird {

// What a robot that is under way knows from earlier searches. All are optional.
struct Hints {
  const GoalField* field = nullptr;  // For the trip's goal.
  // A drivable route of the same trip. The new one keeps to it, from `progress` on, unless another
  // is clearly better.
  const Route* current = nullptr;
  size_t progress = 0;
  // The last result, if it was that no way is open. If the block search again finds none, Find
  // returns this route without searching the cells.
  const Route* failed_route = nullptr;
};

class Router {
 public:
  explicit Router(CostMap map) : map_(std::move(map)) {}
  // A router of exact routes: those made of the grid's moves, with no margin.
  static absl::StatusOr<std::unique_ptr<const Router>> Exact(CellRates rates, double radius,
                                                             const Context& context = {});

  const CostMap& map() const { return map_; }

  // `sensed` must have map() as its base.
  absl::StatusOr<Route> Find(const SensedMap& sensed, const Trip& trip, const Context& context,
                             const Hints& hints = {}) const;

  // Returns true at most once, when the searches so far suggest that landmarks would speed up later
  // ones. The caller should then call PlaceLandmarks, which takes as long as up to nine searches of
  // the whole map. Find may run meanwhile, and its routes cost the same with or without landmarks.
  bool ClaimLandmarks() const;
  absl::Status PlaceLandmarks(const Context& context) const;

 private:
  class Attempt;

  // The states from one of `starts` to `goal`. If there is no way, returns none and sets `nearest`
  // to the reachable state closest to the goal.
  absl::StatusOr<std::vector<int32_t>> SearchCells(const SensedMap& sensed,
                                                   absl::Span<const Search::Start> starts, int goal,
                                                   const GoalField* field, int& nearest,
                                                   const Context& context) const;

  CostMap map_;
  mutable Mutex mutex_;
  mutable std::unique_ptr<Search> idle_search_ ABSL_GUARDED_BY(mutex_);
  mutable std::shared_ptr<const Landmarks> landmarks_ ABSL_GUARDED_BY(mutex_);
  mutable int long_searches_ ABSL_GUARDED_BY(mutex_) = 0;
  mutable int landmark_seed_ ABSL_GUARDED_BY(mutex_) = 0;
  mutable bool landmarks_claimed_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace ird
