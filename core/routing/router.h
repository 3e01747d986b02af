// Finds routes on one cost map, for any number of callers at once.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/status/statusor.h"
#include "core/compute/context.h"
#include "core/routing/escape.h"
#include "core/routing/route.h"

namespace ird {

struct Trip {
  int start = 0;
  int goal = 0;
  bool allow_unfamiliar = false;
};

class Router {
 public:
  // `radius` is as for CostMap.
  Router(CellRates rates, double radius) : map_(std::move(rates), radius) {}

  const CostMap& map() const { return map_; }
  // With its landmarks and one search.
  int64_t bytes() const;
  // What each further search at the same time takes.
  static int64_t SearchBytes(const Grid& grid);

  // `sensed` lies over map(). `field`, if given, is for the trip's goal.
  absl::StatusOr<Route> Find(const SensedMap& sensed, const Trip& trip, const Context& context,
                             const GoalField* field = nullptr) const;

  // True once, when the searches so far suggest that more will follow and that landmarks would
  // speed them up. Whoever is told should call PlaceLandmarks, which takes as long as up to nine
  // searches of the whole map. Routes cost the same with them and without, and need not wait.
  bool ClaimLandmarks() const;
  absl::Status PlaceLandmarks(const Context& context) const;

 private:
  // The way from one of the escape's exits, or none; then `nearest` is the closest that it can
  // come.
  absl::StatusOr<std::vector<int32_t>> FindWay(const SensedMap& sensed, const Escape& escape,
                                               int goal, const GoalField* field, int& nearest,
                                               const Context& context) const;

  CostMap map_;
  mutable std::mutex mutex_;
  mutable std::unique_ptr<Search> idle_search_ ABSL_GUARDED_BY(mutex_);
  mutable std::shared_ptr<const Landmarks> landmarks_ ABSL_GUARDED_BY(mutex_);
  mutable int long_searches_ ABSL_GUARDED_BY(mutex_) = 0;
  mutable int landmark_seed_ ABSL_GUARDED_BY(mutex_) = -1;
  mutable bool landmarks_claimed_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace ird
