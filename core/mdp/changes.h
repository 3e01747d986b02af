// What a robot senses at a cell, where that differs from its map.
#pragma once

#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "core/mdp/site.h"

namespace ird {

// It replaces any earlier change there. With no features, and not blocked, it undoes that one.
struct CellChange {
  NamedValues features;  // Laid over the map's; names may be new to it.
  bool blocked = false;

  bool operator==(const CellChange&) const = default;
};

using CellChanges = absl::flat_hash_map<int32_t, CellChange>;  // By state.

// The feature vectors that changes make. Routes, plans and targets all judge these.
struct ChangedRows {
  // Distinct. The names are the map's, then the new ones in an order that does not depend on when
  // they were sensed.
  FeatureRows rows;
  absl::flat_hash_map<int32_t, int32_t> row_of;  // By state, for the changes that have features.
};

absl::StatusOr<ChangedRows> ChangeRows(const FeatureTable& features, const CellChanges& changes);

absl::StatusOr<Site> ChangeSite(const Site& site, const CellChanges& changes);

}  // namespace ird
