#include "core/routing/cell_change.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/status.h"
#include "core/mdp/limits.h"

namespace ird {
namespace {

// The map's names, then the new ones in an order that does not depend on when they were sensed.
std::vector<std::string> AllNames(const FeatureTable& features, const CellChanges& changes) {
  std::set<std::string> added;
  for (const auto& [state, change] : changes) {
    for (const auto& [name, value] : change.features) {
      if (!features.Find(name)) added.insert(name);
    }
  }
  std::vector<std::string> names = features.names();
  names.insert(names.end(), added.begin(), added.end());
  return names;
}

absl::StatusOr<FeatureTable> ChangeFeatures(const FeatureTable& features,
                                            const CellChanges& changes,
                                            absl::Span<const uint8_t> walls) {
  std::vector<int32_t> kinds = features.kinds();
  std::map<std::pair<int32_t, NamedValues>, std::vector<int32_t>> states_by_new_kind;
  for (const auto& [state, change] : changes) {
    if (change.features.empty()) continue;
    states_by_new_kind[{kinds[state], change.features}].push_back(state);
  }
  std::vector<std::string> names = AllNames(features, changes);
  const int64_t kind_count = features.kind_count() + std::ssize(states_by_new_kind);
  if (std::ssize(names) > kMaxFeatures || kind_count * std::ssize(names) > kMaxFeatureValues) {
    return Invalid("changes", "bring the map to ", names.size(), " features in ", kind_count,
                   " combinations; the most is ", kMaxFeatures, " features and ", kMaxFeatureValues,
                   " values");
  }
  Matrix rows = Matrix::Zero(kind_count, std::ssize(names));
  rows.topLeftCorner(features.kind_count(), features.feature_count()) = features.rows();
  int kind = features.kind_count();
  for (const auto& [recipe, states] : states_by_new_kind) {
    rows.row(kind) = rows.row(recipe.first);
    for (const auto& [name, value] : recipe.second) {
      rows(kind, std::ranges::find(names, name) - names.begin()) = value;
    }
    for (const int32_t state : states) kinds[state] = kind;
    ++kind;
  }
  return FeatureTable(std::move(names), std::move(rows), std::move(kinds), 1, walls);
}

}  // namespace

absl::StatusOr<Mdp> ChangeGrid(const Mdp& mdp, const CellChanges& changes, int start, int horizon) {
  const Grid& grid = *mdp.grid();
  std::vector<uint8_t> flags = grid.flags();
  for (const auto& [state, change] : changes) {
    if (change.blocked) flags[state] = Grid::kBlocked;
  }
  std::vector<uint8_t> walls = flags;
  for (uint8_t& wall : walls) wall &= Grid::kBlocked;
  IRD_ASSIGN_OR_RETURN(FeatureTable features, ChangeFeatures(mdp.features(), changes, walls));
  return Mdp(Grid(grid.width(), std::move(flags), grid.options()), grid.CellOf(start),
             std::move(features), horizon);
}

}  // namespace ird
