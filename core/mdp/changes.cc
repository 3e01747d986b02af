#include "core/mdp/changes.h"

#include <algorithm>
#include <set>

#include "base/status.h"
#include "core/mdp/limits.h"

namespace ird {
namespace {

// A cell's kind on the map, and the ground sensed there. Each distinct pair makes one feature row.
using KindAndGround = std::pair<int32_t, const Ground*>;

std::vector<std::string> AllNames(const FeatureTable& features,
                                  const std::vector<KindAndGround>& pairs) {
  std::set<std::string> added;
  for (const auto& [kind, ground] : pairs) {
    for (const auto& [name, value] : ground->features) added.insert(name);
  }
  std::vector<std::string> names = features.names();
  for (const std::string& name : names) added.erase(name);
  names.insert(names.end(), added.begin(), added.end());
  return names;
}

absl::Status CheckSize(int64_t rows, int64_t features) {
  if (features <= kMaxFeatures && rows * features <= kMaxFeatureValues) return absl::OkStatus();
  return Invalid("changes", "bring the map to ", features, " features in ", rows,
                 " combinations; the most is ", kMaxFeatures, " features and ", kMaxFeatureValues,
                 " values");
}

// Appends row `row` of `from` to `to`. `from.names` must be a prefix of `to.names`, and `to.values`
// must already have room for the row.
void Append(const FeatureRows& from, int row, FeatureRows& to) {
  const size_t index = to.roles.size(), width = from.names.size();
  to.values.row(index).head(width) = from.values.row(row);
  to.roles.push_back(from.roles[row]);
  if (from.missing.empty()) return;
  to.missing.resize(to.values.size());
  std::copy_n(&from.missing[row * width], width, &to.missing[index * to.names.size()]);
}

}  // namespace

absl::StatusOr<ChangedRows> ChangeRows(const Site& site, const CellChanges& changes) {
  const FeatureTable& features = site.features;
  ChangedRows changed;
  std::vector<KindAndGround> pairs;
  absl::flat_hash_map<KindAndGround, int32_t> known;
  changed.row_of.reserve(changes.size());
  for (const auto& [state, change] : changes) {
    if (change.ground == nullptr) continue;
    const auto [entry, added] =
        known.try_emplace({features.kind(state), change.ground.get()}, pairs.size());
    if (added) pairs.push_back(entry->first);
    changed.row_of[state] = entry->second;
  }
  FeatureRows& rows = changed.rows;
  rows.names = AllNames(features, pairs);
  IRD_RETURN_IF_ERROR(CheckSize(std::ssize(pairs), std::ssize(rows.names)));
  rows.values.setZero(std::ssize(pairs), std::ssize(rows.names));
  const std::vector<int> as_layers = Positions(features.names(), site.layers);
  for (const auto& [kind, ground] : pairs) {
    const int row = static_cast<int>(rows.roles.size());
    Append(features.distinct(), kind, rows);
    for (int f = 0; ground->is_terrain && f < features.feature_count(); ++f) {
      if (as_layers[f] < 0) rows.values(row, f) = 0;
    }
    for (const auto& [name, value] : ground->features) {
      const auto feature = std::ranges::find(rows.names, name) - rows.names.begin();
      rows.values(row, feature) = value;
      if (!rows.missing.empty()) rows.missing[row * rows.names.size() + feature] = 0;
    }
  }
  return changed;
}

absl::StatusOr<Site> ChangeSite(const Site& site, const CellChanges& changes) {
  std::vector<uint8_t> flags = site.grid.flags();
  for (const auto& [state, change] : changes) {
    if (change.blocked) flags[state] = Grid::kBlocked;
  }
  std::vector<uint8_t> walls = flags;
  for (uint8_t& wall : walls) wall &= Grid::kBlocked;

  const FeatureTable& mapped = site.features;
  IRD_ASSIGN_OR_RETURN(const ChangedRows changed, ChangeRows(site, changes));
  FeatureRows rows{.names = changed.rows.names};
  const int64_t size = int64_t{mapped.kind_count()} + changed.rows.size();
  IRD_RETURN_IF_ERROR(CheckSize(size, std::ssize(rows.names)));
  rows.values.setZero(size, std::ssize(rows.names));
  for (const FeatureRows* part : {&mapped.distinct(), &changed.rows}) {
    for (int row = 0; row < part->size(); ++row) Append(*part, row, rows);
  }
  std::vector<int32_t> kinds = mapped.kinds();
  for (const auto& [state, row] : changed.row_of) kinds[state] = mapped.kind_count() + row;
  return Site{Grid(site.grid.width(), std::move(flags), site.grid.options(), site.grid.lanes()),
              FeatureTable(std::move(rows), std::move(kinds), 1, walls), site.layers};
}

}  // namespace ird
