#include "core/routing/router.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "base/status.h"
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
  if (trip.start == trip.goal) return TraceRoute(sensed, {trip.start}, 0, false);
  const uint8_t shunned = trip.allow_unfamiliar ? kBarredMarks : kBarredMarks | kFenceMarks;
  IRD_ASSIGN_OR_RETURN(Escape escape, Escape::Find(sensed, trip.start, shunned, context));
  // Where another hazard bars every way out, a route through it says which, and ends before it.
  const bool shut_in = escape.exits().empty();
  if (shut_in && shunned != kBarredMarks) {
    IRD_ASSIGN_OR_RETURN(escape, Escape::Find(sensed, trip.start, kBarredMarks, context));
  }
  int nearest = -1;
  if (escape.exits().empty()) return NoWay(sensed, trip, nearest);
  IRD_ASSIGN_OR_RETURN(const std::vector<int32_t> path,
                       FindWay(sensed, escape, trip.goal, field, nearest, context));
  if (path.empty()) return NoWay(sensed, trip, nearest);
  std::vector<int32_t> way = escape.WayTo(path.front());
  const int escape_moves = shut_in ? 0 : static_cast<int>(way.size());
  way.insert(way.end(), path.begin(), path.end());
  return TraceRoute(sensed, std::move(way), escape_moves, trip.allow_unfamiliar);
}

absl::StatusOr<std::vector<int32_t>> Router::FindWay(const SensedMap& sensed, const Escape& escape,
                                                     int goal, const GoalField* field, int& nearest,
                                                     const Context& context) const {
  std::unique_lock lock(mutex_);
  std::unique_ptr<Search> search = std::move(idle_search_);
  const std::shared_ptr<const Landmarks> landmarks = landmarks_;
  lock.unlock();
  if (search == nullptr) search = std::make_unique<Search>(map_.grid());
  IRD_ASSIGN_OR_RETURN(
      std::vector<int32_t> path,
      search->Run({sensed, escape.exits(), goal, field, landmarks.get()}, context));
  if (path.empty()) nearest = NearestTo(map_.grid(), goal, search->reached());

  lock.lock();
  if (field == nullptr && !path.empty() && search->reached().size() > kLongSearch &&
      map_.square(goal).marks == 0 && !landmarks_claimed_) {
    ++long_searches_;
    landmark_seed_ = goal;
  }
  idle_search_.swap(search);
  return path;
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
