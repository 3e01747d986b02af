#include "core/routing/route.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/routing/geometry.h"
#include "core/routing/search.h"

namespace ird {
namespace {

struct Trespass {
  int last_safe = 0;           // An index into the route.
  std::vector<int32_t> cells;  // The unfamiliar ones from there on, in order.
};

std::optional<Trespass> FindTrespass(const SensedMap& map, const std::vector<int32_t>& states) {
  std::optional<Trespass> trespass;
  for (int i = 0; i + 1 < std::ssize(states); ++i) {
    const SensedMap::Contact contact =
        map.Touch(states[i], MoveBetween(map.grid(), states[i], states[i + 1]));
    const bool enters = EntersFence(map.square(states[i]).marks, contact.marks);
    if (enters && !trespass) trespass = Trespass{.last_safe = i};
    for (int j = 0; trespass && j < contact.count; ++j) {
      const uint8_t marks = map.square(contact.states[j]).marks;
      if ((marks & (enters ? kFenceMarks : uint8_t{kUnfamiliar})) == 0) continue;
      trespass->cells.push_back(map.Nearest(contact.states[j], kUnfamiliar));
    }
  }
  return trespass;
}

std::vector<std::string> BlameAll(const SensedMap& map, const std::vector<int32_t>& cells) {
  std::vector<std::string> features;
  // Cells of one kind and rate are alike, whatever has been sensed.
  absl::flat_hash_set<std::pair<int, double>> judged;
  for (const int32_t cell : cells) {
    if (!judged.emplace(map.base().tariff().mdp().features().kind(cell), map.rate(cell)).second) {
      continue;
    }
    for (std::string& feature : map.Blame(cell)) {
      if (std::ranges::count(features, feature) == 0) features.push_back(std::move(feature));
    }
  }
  return features;
}

}  // namespace

Route TraceRoute(const SensedMap& map, std::vector<int32_t> states, bool allow_unfamiliar) {
  Route route;
  if (const auto trespass = map.has_fence() ? FindTrespass(map, states) : std::nullopt) {
    route.unfamiliar_features = BlameAll(map, trespass->cells);
    if (!allow_unfamiliar) {
      route.obstacle = {Obstacle::Kind::kUnfamiliar,
                        absl::StrCat("every way to the goal enters unfamiliar ground: ",
                                     absl::StrJoin(route.unfamiliar_features, ", "), ", first in ",
                                     Describe(map.grid(), trespass->cells.front()))};
      states.resize(trespass->last_safe + 1);
    }
  }
  route.remaining_costs.resize(states.size());
  for (int i = std::ssize(states) - 2; i >= 0; --i) {
    const double length = MoveLength(MoveBetween(map.grid(), states[i], states[i + 1]));
    route.length += length;
    route.remaining_costs[i] = route.remaining_costs[i + 1] + map.rate(states[i]) * length;
    route.escape_moves += (map.square(states[i]).marks & kBarredMarks) != 0 ? 1 : 0;
  }
  route.states = std::move(states);
  return route;
}

}  // namespace ird
