// What a robot senses at a cell, where that differs from its map.
#pragma once

#include <memory>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "core/mdp/site.h"

namespace ird {

// The features sensed at a cell. Their names may be new to the map.
struct Ground {
  NamedValues features;
  // If true, `features` replace all of the map's features except its layers. If false, they replace
  // only the features that they name.
  bool is_terrain = false;

  bool operator==(const Ground&) const = default;
};

// Replaces any earlier change at its cell. A change with no ground that is not blocked restores the
// cell to what the map says.
struct CellChange {
  std::shared_ptr<const Ground> ground;  // Cells that share a pointer are assessed once.
  bool blocked = false;

  bool operator==(const CellChange& other) const {
    return blocked == other.blocked &&
           (ground == other.ground || (ground && other.ground && *ground == *other.ground));
  }
};

using CellChanges = absl::flat_hash_map<int32_t, CellChange>;  // By state.

// The feature vectors of changed cells, which routes, plans and targets all assess.
struct ChangedRows {
  // The names are the map's, followed by the new ones in alphabetical order.
  FeatureRows rows;
  absl::flat_hash_map<int32_t, int32_t> row_of;  // By state, for the changes that have ground.
};

absl::StatusOr<ChangedRows> ChangeRows(const Site& site, const CellChanges& changes);

absl::StatusOr<Site> ChangeSite(const Site& site, const CellChanges& changes);

}  // namespace ird
