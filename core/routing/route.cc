#include "core/routing/route.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "core/routing/geometry.h"

namespace ird {
namespace {

struct Trespass {
  int last_safe = 0;           // An index into the route.
  std::vector<int32_t> cells;  // The unfamiliar ones from there on, in order.
};

std::optional<Trespass> FindTrespass(const SensedMap& map, const std::vector<int32_t>& states,
                                     int first) {
  std::optional<Trespass> trespass;
  for (int i = first; i + 1 < std::ssize(states); ++i) {
    const SensedMap::Contact contact =
        map.Touch(states[i], MoveBetween(map.grid(), states[i], states[i + 1]));
    if (contact.fenced == 0) continue;
    if (!trespass) trespass = Trespass{.last_safe = i};
    for (int j = 0; j < contact.count; ++j) {
      if ((map.square(contact.states[j]).marks & kFenceMarks) == 0) continue;
      trespass->cells.push_back(map.Nearest(contact.states[j], kUnfamiliar));
    }
  }
  return trespass;
}

}  // namespace

Route TraceRoute(const SensedMap& map, std::vector<int32_t> states, int escape_moves,
                 bool allow_unfamiliar) {
  Route route{.escape_moves = escape_moves};
  if (const auto trespass =
          map.has_fence() ? FindTrespass(map, states, escape_moves) : std::nullopt) {
    for (const int32_t cell : trespass->cells) route.unfamiliar.Merge(map.Why(cell));
    if (!allow_unfamiliar) {
      route.obstacle = {
          Obstacle::Kind::kUnfamiliar,
          absl::StrCat("every way to the goal enters unfamiliar ground: ", route.unfamiliar.text,
                       ", first in ", Describe(map.grid(), trespass->cells.front()))};
      states.resize(trespass->last_safe + 1);
    }
  }
  route.remaining_costs.resize(states.size());
  for (int i = std::ssize(states) - 2; i >= 0; --i) {
    const double length = MoveLength(MoveBetween(map.grid(), states[i], states[i + 1]));
    route.length += length;
    route.remaining_costs[i] = route.remaining_costs[i + 1] + map.rate(states[i]) * length;
  }
  route.states = std::move(states);
  return route;
}

}  // namespace ird
