#include "core/mdp/zones.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/status.h"
#include "core/mdp/changes.h"

namespace ird {
namespace {

// In cells. A side that runs along the edge of a cell, but for rounding, does not enter it.
constexpr double kSlack = 1e-6;

// The cells from 0 to `count` that the interval overlaps: the first, and one past the last.
std::pair<int, int> Overlapped(double low, double high, int count) {
  const auto index = [&](double x) { return static_cast<int>(std::clamp<double>(x, 0, count)); };
  return {index(std::floor(low + 0.5 + kSlack)), index(std::ceil(high + 0.5 - kSlack))};
}

// The ground that results from laying `zone` over `earlier`, which earlier zones made and may be
// null.
std::shared_ptr<const Ground> Overlaid(const Site& site, const Ground* earlier, const Zone& zone) {
  Ground ground{zone.features};
  const auto is_layer = [&](const auto& feature) {
    return std::ranges::count(site.layers, feature.first) > 0;
  };
  const bool replaces = !std::ranges::all_of(zone.features, is_layer);
  ground.is_terrain = replaces || (earlier != nullptr && earlier->is_terrain);
  for (const auto& feature : earlier != nullptr ? earlier->features : NamedValues()) {
    if (!replaces || is_layer(feature)) ground.features.insert(feature);
  }
  return std::make_shared<Ground>(std::move(ground));
}

}  // namespace

Eigen::Affine2d ToZoneCoordinates(const Grid& grid) {
  return grid.options().frame ? ToMetres(grid) : Eigen::Affine2d(Eigen::Translation2d(0.5, 0.5));
}

// Row by row: the cells that a side passes through, and those between sides by the even-odd rule.
std::vector<int32_t> StatesIn(const Grid& grid, const Zone& zone) {
  const Eigen::Affine2d to_point = ToZoneCoordinates(grid).inverse();
  std::vector<Point> corners;
  Eigen::AlignedBox2d box;
  for (const Eigen::Vector2d& corner : zone.polygon)
    box.extend(corners.emplace_back(to_point * corner));
  std::vector<int32_t> states;
  const auto [top, bottom] = Overlapped(box.min().y(), box.max().y(), grid.height());
  for (int y = top; y < bottom; ++y) {
    std::vector<std::pair<int, int>> spans;
    std::vector<double> crossings;
    for (size_t i = 0; i < corners.size(); ++i) {
      const Point &a = corners[i], &b = corners[(i + 1) % corners.size()];
      const double low = std::max(std::min(a.y(), b.y()), y - 0.5 + kSlack),
                   high = std::min(std::max(a.y(), b.y()), y + 0.5 - kSlack);
      if (low > high) continue;
      const auto x_at = [&](double at) {
        return std::lerp(a.x(), b.x(), (at - a.y()) / (b.y() - a.y()));
      };
      const double from = a.y() == b.y() ? a.x() : x_at(low),
                   to = a.y() == b.y() ? b.x() : x_at(high);
      spans.push_back(Overlapped(std::min(from, to), std::max(from, to), grid.width()));
      if ((a.y() <= y) != (b.y() <= y)) crossings.push_back(x_at(y));
    }
    std::ranges::sort(crossings);
    for (size_t i = 0; i + 1 < crossings.size(); i += 2)
      spans.push_back(Overlapped(crossings[i], crossings[i + 1], grid.width()));
    std::ranges::sort(spans);
    int x = 0;
    for (const auto& [left, right] : spans) {
      for (x = std::max(x, left); x < right; ++x) states.push_back(grid.StateOf({x, y}));
    }
  }
  return states;
}

absl::StatusOr<World> WithZones(const World& world, absl::Span<const Zone> zones,
                                const Context& context) {
  const Site& site = *world.site();
  IRD_RETURN_IF_ERROR(
      context.MakeRoom(12 * int64_t{world.state_count()} + site.features.distinct().bytes()));
  CellChanges changes;
  std::vector<uint8_t> flags = site.grid.flags();
  for (const Zone& zone : zones) {
    IRD_RETURN_IF_ERROR(context.Check());
    std::map<std::shared_ptr<const Ground>, std::shared_ptr<const Ground>> overlaid;
    for (const int32_t state : StatesIn(site.grid, zone)) {
      if (site.grid.Is(state, Grid::kBlocked)) continue;
      if (zone.keep_out) flags[state] |= Grid::kKeepOut;
      if (zone.features.empty()) continue;
      std::shared_ptr<const Ground>& ground = changes[state].ground;
      std::shared_ptr<const Ground>& made = overlaid[ground];
      if (made == nullptr) made = Overlaid(site, ground.get(), zone);
      ground = made;
    }
  }
  IRD_ASSIGN_OR_RETURN(Site changed, changes.empty() ? site : ChangeSite(site, changes));
  changed.grid = Grid(site.grid.width(), std::move(flags), site.grid.options(), site.grid.lanes());
  changed.zoned.resize(changes.empty() ? 0 : world.state_count());
  for (const auto& [state, change] : changes) changed.zoned[state] = change.ground->is_terrain;
  return world.On(std::move(changed));
}

}  // namespace ird
