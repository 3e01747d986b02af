#include "core/risk/hazard.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "absl/container/flat_hash_set.h"
#include "core/mdp/zones.h"

namespace ird {
namespace {

constexpr size_t kMostCells = 1 << 16;  // 160 square metres at 5 cm.
constexpr size_t kMostFeatures = 4;

}  // namespace

Hazard DescribeHazard(const Grid& grid, int state, absl::FunctionRef<const Reason*(int)> why) {
  Hazard hazard{*why(state)};
  const Eigen::Affine2d to_zone = ToZoneCoordinates(grid);
  std::vector<int> cells = {state};
  absl::flat_hash_set<int> seen = {state};
  absl::flat_hash_set<const Reason*> sampled;
  Eigen::AlignedBox2d box;
  for (size_t i = 0; i < std::min(cells.size(), kMostCells); ++i) {
    const Reason* reason = why(cells[i]);
    if (reason == nullptr || reason->features != hazard.reason.features) continue;
    if (sampled.insert(reason).second) hazard.grounds.push_back(reason->ground);
    if (hazard.grounds.size() > 16 * kMostFeatures)
      KeepExtremes(hazard.reason.features, hazard.grounds);
    box.extend(PointOf(grid, cells[i]));
    const Cell cell = grid.CellOf(cells[i]);
    for (const Cell move : kMoves) {
      const Cell next = {cell.x + move.x, cell.y + move.y};
      if (grid.Contains(next) && seen.insert(grid.StateOf(next)).second)
        cells.push_back(grid.StateOf(next));
    }
  }
  KeepExtremes(hazard.reason.features, hazard.grounds);
  const Point half = Point::Constant(0.5);
  hazard.bounds = Eigen::AlignedBox2d(box.min() - half, box.max() + half).transformed(to_zone);
  return hazard;
}

void KeepExtremes(const std::vector<std::string>& features, std::vector<NamedValues>& grounds) {
  if (grounds.empty()) return;
  std::set<ptrdiff_t> chosen;
  for (size_t f = 0; f < std::min(features.size(), kMostFeatures); ++f) {
    const auto amount = [&](const NamedValues& ground) {
      const auto found = ground.find(features[f]);
      return found == ground.end() ? 0 : std::isnan(found->second) ? HUGE_VAL : found->second;
    };
    chosen.insert(std::ranges::min_element(grounds, {}, amount) - grounds.begin());
    chosen.insert(std::ranges::max_element(grounds, {}, amount) - grounds.begin());
  }
  if (chosen.empty()) chosen.insert(0);
  std::vector<NamedValues> kept;
  kept.reserve(chosen.size());
  for (const ptrdiff_t index : chosen) kept.push_back(std::move(grounds[index]));
  grounds = std::move(kept);
}

Reason WhyGround(const RewardModel& model, const NamedValues& ground, Role role) {
  FeatureRows rows{.values = Matrix::Zero(1, std::ssize(ground)), .roles = {role}};
  for (const auto& [name, value] : ground) {
    if (!std::isnan(value)) rows.values(0, std::ssize(rows.names)) = value;
    rows.missing.push_back(std::isnan(value));
    rows.names.push_back(name);
  }
  return model.Why(rows, 0);
}

}  // namespace ird
