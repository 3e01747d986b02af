#include "core/routing/escape.h"

#include <algorithm>
#include <limits>
#include <queue>

#include "base/status.h"
#include "core/routing/geometry.h"

namespace ird {
namespace {

constexpr double kEqualLengths = 1e-9;
constexpr int kCellsPerCheck = 256;

// The square of the robot's distance from the nearest wall that it overlaps.
class Clearances {
 public:
  explicit Clearances(const SensedMap& map) : map_(map) {}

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

}  // namespace

absl::StatusOr<Escape> Escape::Find(const SensedMap& map, int start, Entry entry,
                                    const Context& context) {
  using Pending = std::pair<double, int32_t>;
  std::priority_queue<Pending, std::vector<Pending>, std::greater<>> queue;
  Clearances clearances(map);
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
    if ((marks & kBarredMarks) == 0) {
      shortest = std::min(shortest, length);
      escape.exits_.push_back({state, label.cost});
      continue;
    }
    for (int move = 0; move < map.grid().action_count(); ++move) {
      const SensedMap::Contact contact = map.Touch(state, move);
      if (contact.count == 0 || (contact.marks & ~marks & kBarredMarks) != 0) continue;
      if (entry == Entry::kForbidden && EntersFence(marks, contact.marks)) continue;
      const int next = contact.states[0];
      if (clearances.At(next) < clearances.At(state)) continue;
      const Label offer = {length + MoveLength(move),
                           label.cost + map.rate(state) * MoveLength(move), state};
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
