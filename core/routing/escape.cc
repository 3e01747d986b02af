#include "core/routing/escape.h"

#include <algorithm>
#include <limits>
#include <optional>
#include <queue>

#include "base/status.h"
#include "core/mdp/geometry.h"

namespace ird {
namespace {

constexpr double kEqualLengths = 1e-9;
constexpr int kCellsPerCheck = 256;

// The square of the robot's distance from the nearest wall that it overlaps.
class WallDistances {
 public:
  explicit WallDistances(const SensedMap& map) : map_(map) {}

  double At(int state) {
    if ((map_.square(state).marks & kNearWall) == 0) return std::numeric_limits<double>::infinity();
    const auto [entry, added] = known_.try_emplace(state);
    if (added) {
      const Cell cell = map_.grid().CellOf(state);
      const Cell wall = map_.grid().CellOf(map_.Nearest(state, kWall));
      entry->second = SquaredGap(wall.x - cell.x, wall.y - cell.y);
    }
    return entry->second;
  }

 private:
  const SensedMap& map_;
  absl::flat_hash_map<int32_t, double> known_;
};

// The unfamiliar ground that a robot may pass over on its way out: more of what it is on already.
class Hazards {
 public:
  Hazards(const SensedMap& map, int start) : map_(map) {
    if ((map.square(start).marks & kUnfamiliar) != 0) underfoot_ = map.Why(start);
    if ((map.square(start).marks & kFenceMarks) == 0) return;
    ForEachNewlyOverlapped(std::nullopt, start,
                           [&](int cell) { overlapped_.Merge(map.Why(cell)); });
  }

  bool Allow(int from, const SensedMap::Contact& contact) const {
    bool allowed = true;
    for (int i = 0; contact.fenced > 0 && i < contact.count; ++i) {
      const RewardModel& model = *map_.base().rates().model();
      const int next = contact.states[i];
      if ((map_.square(next).marks & kUnfamiliar) != 0)
        allowed &= model.IsSameHazard(underfoot_, map_.Why(next));
      ForEachNewlyOverlapped(from, next, [&](int cell) {
        allowed &= model.IsSameHazard(overlapped_, map_.Why(cell));
      });
    }
    return allowed;
  }

 private:
  // The unfamiliar cells under a robot at `state` that were not under it at `before`.
  template <typename Visit>
  void ForEachNewlyOverlapped(std::optional<int> before, int state, const Visit& visit) const {
    const Grid& grid = map_.grid();
    const double radius = map_.base().footprint().radius;
    const auto overlaps = [&](Cell centre, int x, int y) {
      return centre == Cell{x, y} || SquaredGap(x - centre.x, y - centre.y) < radius * radius;
    };
    const Cell centre = grid.CellOf(state), earlier = grid.CellOf(before.value_or(0));
    const int reach = Overhang(radius);
    for (int y = std::max(centre.y - reach, 0); y <= std::min(centre.y + reach, grid.height() - 1);
         ++y) {
      for (int x = std::max(centre.x - reach, 0); x <= std::min(centre.x + reach, grid.width() - 1);
           ++x) {
        if (!overlaps(centre, x, y) || (before && overlaps(earlier, x, y))) continue;
        if ((map_.square(grid.StateOf({x, y})).marks & kUnfamiliar) != 0)
          visit(grid.StateOf({x, y}));
      }
    }
  }

  const SensedMap& map_;
  Reason underfoot_;
  Reason overlapped_;
};

// Whether a drivable robot at `start` overlaps a sensed obstacle more than any wall of the map.
bool IsCrowded(const SensedMap& map, int start) {
  return map.base().steering() && (map.square(start).marks & kNearWall) != 0 &&
         (map.base().square(map.Nearest(start, kWall)).marks & kWall) == 0;
}

// The clearance that the map alone gives, up to two cells beyond the radius for error in the pose.
double MappedRoom(const CostMap& map, Cell cell) {
  return std::min<double>(map.clearances().at(cell.x, cell.y), map.footprint().radius + 2);
}

}  // namespace

absl::StatusOr<Escape> Escape::Find(const SensedMap& map, int start, uint8_t shunned,
                                    const Context& context) {
  using Pending = std::pair<double, int32_t>;
  std::priority_queue<Pending, std::vector<Pending>, std::greater<>> queue;
  WallDistances wall_distances(map);
  const Hazards hazards(map, start);
  // A robot must not back away from a person into a wall. It waits instead.
  const bool crowded = IsCrowded(map, start);
  Escape escape;
  escape.labels_[start] = {};
  queue.emplace(0, start);
  double shortest = std::numeric_limits<double>::infinity();
  for (int popped = 1; !queue.empty() && queue.top().first < shortest + kEqualLengths; ++popped) {
    if (popped % kCellsPerCheck == 0) IRD_RETURN_IF_ERROR(context.Check());
    const auto [length, state] = queue.top();
    queue.pop();
    const Label label = escape.labels_[state];
    if (length > label.length) continue;
    const uint8_t marks = map.square(state).marks;
    if ((marks & shunned) == 0) {
      shortest = std::min(shortest, length);
      escape.exits_.push_back({state, label.cost});
      continue;
    }
    for (int move = 0; move < map.grid().action_count(); ++move) {
      const SensedMap::Contact contact = map.Touch(state, move);
      if (contact.count == 0 || (contact.marks & ~marks & shunned) != 0) continue;
      if ((shunned & kFenceMarks) != 0 && !hazards.Allow(state, contact)) continue;
      const int next = contact.states[0];
      if (wall_distances.At(next) < wall_distances.At(state)) continue;
      if (crowded && MappedRoom(map.base(), map.grid().CellOf(next)) <
                         MappedRoom(map.base(), map.grid().CellOf(state)))
        continue;
      const Label offer = {length + MoveLength(move),
                           label.cost + map.weight(state) * MoveLength(move), state};
      const auto [known, added] = escape.labels_.try_emplace(next, offer);
      if (added || offer.length < known->second.length - kEqualLengths) {
        known->second = offer;
        queue.emplace(offer.length, next);
      } else if (offer.length < known->second.length + kEqualLengths &&
                 offer.cost < known->second.cost) {
        known->second = {known->second.length, offer.cost, state};
      }
    }
  }
  return escape;
}

std::vector<int32_t> Escape::WayTo(int exit) const {
  std::vector<int32_t> way;
  for (int state = labels_.at(exit).previous; state >= 0; state = labels_.at(state).previous) {
    way.push_back(state);
  }
  std::ranges::reverse(way);
  return way;
}

}  // namespace ird
