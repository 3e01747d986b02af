#include "core/routing/route.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "core/mdp/geometry.h"

namespace ird {
namespace {

struct FenceCrossing {
  int last_safe = 0;           // An index into the route.
  std::vector<int32_t> cells;  // The unfamiliar ones from there on, in order.
};

std::optional<FenceCrossing> FindFenceCrossing(const SensedMap& map,
                                               const std::vector<int32_t>& states, int first) {
  std::optional<FenceCrossing> crossing;
  for (int i = first; i + 1 < std::ssize(states); ++i) {
    // If all of a cell's moves are free, none of them touches a marked cell.
    if (map.square(states[i]).free_moves == 0xff) continue;
    const SensedMap::Contact contact =
        map.Touch(states[i], MoveBetween(map.grid(), states[i], states[i + 1]));
    if (contact.fenced == 0) continue;
    if (!crossing) crossing = FenceCrossing{.last_safe = i};
    for (int j = 0; j < contact.count; ++j) {
      if ((map.square(contact.states[j]).marks & kFenceMarks) == 0) continue;
      crossing->cells.push_back(map.Nearest(contact.states[j], kUnfamiliar));
    }
  }
  return crossing;
}

}  // namespace

void ForEachPaid(const SensedMap& map, const Route& route, size_t index,
                 absl::FunctionRef<void(int, double)> visit) {
  const Grid& grid = map.grid();
  const int state = route.states[index];
  if (route.points.empty())
    return visit(state, MoveLength(MoveBetween(grid, state, route.states[index + 1])));
  // Seven equally weighted points, the centre and a hexagon at sqrt(7 / 12) of the radius, have the
  // same second moments as the disc.
  constexpr double kRing = 0.7638, kSine = 0.8660;
  constexpr std::array<std::array<double, 2>, 6> kHexagon = {
      {{1, 0}, {0.5, kSine}, {-0.5, kSine}, {-1, 0}, {-0.5, -kSine}, {0.5, -kSine}}};
  const double share =
      (route.points[index + 1] - route.points[index]).norm() / (kHexagon.size() + 1);
  visit(state, share);
  for (const auto& [x, y] : kHexagon) {
    const Cell cell =
        CellAt(grid, route.points[index] + kRing * map.base().footprint().radius * Point(x, y));
    visit((map.square(cell).marks & kWall) != 0 ? state : grid.StateOf(cell), share);
  }
}

Route Measure(const SensedMap& map, Route route, bool allow_unfamiliar) {
  std::vector<int32_t>& states = route.states;
  if (const auto crossing =
          map.has_fence() ? FindFenceCrossing(map, states, route.escape_moves) : std::nullopt) {
    for (const int32_t cell : crossing->cells) route.unfamiliar.Merge(map.Why(cell));
    if (!allow_unfamiliar) {
      route.failure = {
          RouteFailure::Kind::kUnfamiliar,
          absl::StrCat("every way to the goal enters unfamiliar ground: ", route.unfamiliar.text,
                       ", first in ", Describe(map.grid(), crossing->cells.front())),
          crossing->cells.front()};
      states.resize(crossing->last_safe + 1);
      if (!route.points.empty()) route.points.resize(states.size());
    }
  }
  route.remaining_costs.resize(states.size());
  // Where all ground costs the same, there is no need to look under the robot.
  const bool plain = !route.points.empty() && !map.has_rate_changes() &&
                     map.base().rates().is_uniform() && route.unfamiliar.cause == Cause::kNone &&
                     route.escape_moves == 0;
  for (int i = std::ssize(states) - 2; i >= 0; --i) {
    double& cost = route.remaining_costs[i] = route.remaining_costs[i + 1];
    const auto pay = [&](int state, double length) {
      route.length += length;
      cost += map.rate(state) * length;
    };
    plain ? pay(states[i], (route.points[i + 1] - route.points[i]).norm())
          : ForEachPaid(map, route, i, pay);
  }
  return route;
}

}  // namespace ird
