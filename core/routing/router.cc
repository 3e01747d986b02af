#include "core/routing/router.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "core/routing/escape.h"
#include "core/routing/geometry.h"

namespace ird {
namespace {

// A search that reaches fewer cells takes no longer than the call that asked for it.
constexpr size_t kLongSearch = 3000;
constexpr int kLongSearchesBeforeLandmarks = 2;

// Why no robot may stand on a cell with these marks.
absl::string_view WhyBarred(uint8_t marks) {
  if ((marks & kWall) != 0) return "is in a wall";
  if ((marks & kKeepOut) != 0) return "is in a keep-out zone";
  if ((marks & kNearWall) != 0) return "is nearer to a wall than the robot's radius";
  return "is nearer to a keep-out zone than the robot's radius";
}

Route Stopped(Obstacle::Kind kind, std::string message) {
  return {.obstacle = Obstacle{kind, std::move(message)}};
}

Route Barred(const SensedMap& map, Obstacle::Kind kind, int state) {
  return Stopped(
      kind, absl::StrCat(Describe(map.grid(), state), " ", WhyBarred(map.square(state).marks)));
}

Route NoWay(const SensedMap& map, const Trip& trip, int nearest) {
  const Grid& grid = map.grid();
  std::string message = absl::StrCat("no way leads from ", Describe(grid, trip.start), " to ",
                                     Describe(grid, trip.goal));
  if (Overhang(map.base().footprint().radius) > 0) message += " for a robot of this radius";
  if (nearest < 0) {
    absl::StrAppend(&message, ": the start ", WhyBarred(map.square(trip.start).marks),
                    ", with no way out");
  } else {
    absl::StrAppend(&message, ": ", grid.Has(Grid::kKeepOut) ? "walls or keep-out zones" : "walls",
                    " let it come no nearer than ", Describe(grid, nearest));
  }
  return Stopped(Obstacle::Kind::kNoWay, std::move(message));
}

int NearestTo(const Grid& grid, int goal, absl::Span<const int32_t> states) {
  const Cell aim = grid.CellOf(goal);
  return std::ranges::min(states, {}, [&](int state) {
    return SquaredGap(grid.CellOf(state).x - aim.x, grid.CellOf(state).y - aim.y);
  });
}

}  // namespace

int64_t Router::SearchBytes(const Grid& grid) {
  return int64_t{grid.cell_count()} * (Labels::kBytesPerCell + sizeof(int32_t));
}

int64_t Router::bytes() const {
  return map_.bytes() + SearchBytes(map_.grid()) + Landmarks::Bytes(map_.grid());
}

absl::StatusOr<Route> Router::Find(const SensedMap& sensed, const Trip& trip,
                                   const Context& context, const GoalField* field) const {
  if ((sensed.square(trip.start).marks & kWall) != 0) {
    return Barred(sensed, Obstacle::Kind::kBadStart, trip.start);
  }
  if ((sensed.square(trip.goal).marks & kBarredMarks) != 0) {
    return Barred(sensed, Obstacle::Kind::kBadGoal, trip.goal);
  }
  // From familiar ground, a search that may enter the fence tries every way round it first. From
  // elsewhere it would cross a thin strip rather than stay a cell longer on the run that is exempt.
  std::vector<int32_t> way;
  int nearest = -1;
  if (!trip.allow_unfamiliar && sensed.has_fence() && sensed.square(trip.start).marks != 0) {
    IRD_ASSIGN_OR_RETURN(way, FindWay(sensed, trip, Entry::kForbidden, field, nearest, context));
  }
  if (way.empty()) {
    IRD_ASSIGN_OR_RETURN(way, FindWay(sensed, trip, Entry::kAllowed, field, nearest, context));
  }
  if (way.empty()) return NoWay(sensed, trip, nearest);
  return TraceRoute(sensed, std::move(way), trip.allow_unfamiliar);
}

absl::StatusOr<std::vector<int32_t>> Router::FindWay(const SensedMap& sensed, const Trip& trip,
                                                     Entry entry, const GoalField* field,
                                                     int& nearest, const Context& context) const {
  IRD_ASSIGN_OR_RETURN(const Escape escape, Escape::Find(sensed, trip.start, entry, context));
  if (escape.exits().empty()) return std::vector<int32_t>();

  std::unique_lock lock(mutex_);
  std::unique_ptr<Search> search = std::move(idle_search_);
  const std::shared_ptr<const Landmarks> landmarks = landmarks_;
  lock.unlock();
  if (search == nullptr) search = std::make_unique<Search>(map_.grid());
  IRD_ASSIGN_OR_RETURN(
      const std::vector<int32_t> path,
      search->Run({sensed, escape.exits(), trip.goal, entry, field, landmarks.get()}, context));
  std::vector<int32_t> way;
  if (path.empty()) {
    nearest = NearestTo(map_.grid(), trip.goal, search->reached());
  } else {
    way = escape.WayTo(path.front());
    way.insert(way.end(), path.begin(), path.end());
  }

  lock.lock();
  if (field == nullptr && !path.empty() && search->reached().size() > kLongSearch &&
      map_.square(trip.goal).marks == 0 && !landmarks_claimed_) {
    ++long_searches_;
    landmark_seed_ = trip.goal;
  }
  idle_search_.swap(search);
  return way;
}

bool Router::ClaimLandmarks() const {
  const std::scoped_lock lock(mutex_);
  return long_searches_ >= kLongSearchesBeforeLandmarks && !std::exchange(landmarks_claimed_, true);
}

absl::Status Router::PlaceLandmarks(const Context& context) const {
  std::unique_lock lock(mutex_);
  const int seed = landmark_seed_;
  lock.unlock();
  IRD_ASSIGN_OR_RETURN(Landmarks landmarks, Landmarks::Place(map_, seed, context));
  lock.lock();
  landmarks_ = std::make_shared<const Landmarks>(std::move(landmarks));
  return absl::OkStatus();
}

}  // namespace ird
