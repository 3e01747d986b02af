#include "core/routing/explanation.h"

#include <algorithm>
#include <map>

#include "core/routing/clearance.h"

namespace ird {
namespace {

// Ground explains a detour only if its rate is over this many times the detour's mean rate.
constexpr double kDearer = 1.05;

std::string TerrainAt(const Site& site, int state) {
  const FeatureTable& features = site.features;
  std::string terrain;
  for (int f = 0; f < features.feature_count(); ++f) {
    const std::string& name = features.names()[f];
    if (features.rows()(features.kind(state), f) == 0 || std::ranges::count(site.layers, name) > 0)
      continue;
    terrain += (terrain.empty() ? "" : " + ") + name;
  }
  return terrain;
}

// From the start to each waypoint.
std::vector<double> Lengths(const Grid& grid, const Route& route) {
  std::vector<double> lengths = {0};
  for (size_t i = 1; i < route.states.size(); ++i)
    lengths.push_back(lengths.back() +
                      (route.PointAt(grid, i) - route.PointAt(grid, i - 1)).norm());
  return lengths;
}

// Records in `detour` what the waypoints of `direct` from `first` to `last` cross: unfamiliar
// ground, keep-out zones, one-way ground, and terrain that costs more than `rate`.
void FindCauses(const SensedMap& map, const Route& direct, size_t first, size_t last, double rate,
                Detour& detour) {
  const Grid& grid = map.grid();
  std::optional<int> where;
  for (size_t i = first; i < last; ++i) {
    const int state = direct.states[i];
    const uint8_t marks = map.square(state).marks;
    const Point heading = direct.PointAt(grid, i + 1) - direct.PointAt(grid, i);
    if ((marks & kFenceMarks) != 0) {
      const int cell = map.Nearest(state, kUnfamiliar);
      if (detour.unfamiliar.cause == Cause::kNone) where = cell;
      detour.unfamiliar.Merge(map.Why(cell));
    }
    detour.keep_out |= (marks & kNearKeepOut) != 0;
    detour.one_way |= grid.IsWrongWay(state, heading.x(), heading.y());
    if (!where && (detour.keep_out || detour.one_way)) where = state;
    ForEachPaid(map, direct, i, [&](int under, double /*length*/) {
      if (map.square(under).marks != 0 || map.rate(under) <= kDearer * rate) return;
      where = where.value_or(under);
      std::string terrain = TerrainAt(map.base().rates().site(), under);
      if (std::ranges::count(detour.terrains, terrain) == 0)
        detour.terrains.push_back(std::move(terrain));
    });
  }
  detour.state = where.value_or(-1);
}

}  // namespace

std::vector<TerrainUse> UseOfTerrain(const SensedMap& map, const Route& route) {
  std::map<std::string, TerrainUse> by_name;
  for (size_t i = 0; i + 1 < route.states.size(); ++i) {
    ForEachPaid(map, route, i, [&](int state, double length) {
      TerrainUse& use = by_name[TerrainAt(map.base().rates().site(), state)];
      use.length += length;
      use.cost += length * map.rate(state);
    });
  }
  std::vector<TerrainUse> uses;
  uses.reserve(by_name.size());
  for (const auto& [name, use] : by_name) uses.push_back({name, use.length, use.cost});
  std::ranges::stable_sort(uses, std::greater(), &TerrainUse::length);
  return uses;
}

std::optional<TightestSpot> LeastClearance(const SensedMap& map, const Plane<float>& clearances,
                                           const Route& route) {
  const int state =
      std::ranges::min(route.states, {}, [&](int one) { return clearances.values[one]; });
  if (clearances.values[state] >= kMostClearance) return std::nullopt;
  return TightestSpot{clearances.values[state] - map.base().footprint().radius, state};
}

std::vector<Detour> FindDetours(const SensedMap& map, const Route& route, const Route& direct) {
  const Grid& grid = map.grid();
  const std::vector<double> own_lengths = Lengths(grid, route),
                            direct_lengths = Lengths(grid, direct);
  std::vector<Detour> detours;
  // The last waypoints at which the two were together.
  size_t own = 0, other = 0;
  for (size_t i = 1; i < direct.states.size(); ++i) {
    size_t same = own;
    const auto gap = [&](size_t j) {
      return (route.PointAt(grid, j) - direct.PointAt(grid, i)).norm();
    };
    // A waypoint is at most a diagonal from the last, so those that cannot be near are skipped.
    while (same < route.states.size() && gap(same) > 0.9)
      same += std::max<size_t>(1, gap(same) / 2);
    if (i + 1 == direct.states.size()) same = route.states.size() - 1;
    if (same >= route.states.size()) continue;
    const double length = own_lengths[same] - own_lengths[own];
    if (i > other + 1 && length > 0) {
      Detour detour{.extra_length =
                        std::max(length - (direct_lengths[i] - direct_lengths[other]), 0.0)};
      FindCauses(map, direct, other, i,
                 (route.remaining_costs[own] - route.remaining_costs[same]) / length, detour);
      if (detour.state >= 0) detours.push_back(std::move(detour));
    }
    own = same;
    other = i;
  }
  return detours;
}

}  // namespace ird
