// What a robot senses at a cell, where that differs from its map.
#pragma once

#include <memory>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "core/mdp/site.h"

namespace ird {

// What a cell is seen to be. Names may be new to the map.
struct Ground {
  NamedValues features;
  // They stand in place of all the map's features but its layers. Otherwise they are laid over
  // them.
  bool is_terrain = false;

  bool operator==(const Ground&) const = default;
};

// It replaces any earlier change there. With no ground, and not blocked, it undoes that one.
struct CellChange {
  std::shared_ptr<const Ground> ground;  // Cells that share one are judged once.
  bool blocked = false;

  bool operator==(const CellChange& other) const {
    return blocked == other.blocked &&
           (ground == other.ground || (ground && other.ground && *ground == *other.ground));
  }
};

using CellChanges = absl::flat_hash_map<int32_t, CellChange>;  // By state.

// The feature vectors that changes make. Routes, plans and targets all judge these.
struct ChangedRows {
  // The names are the map's, then the new ones in an order that does not depend on when
  // they were sensed.
  FeatureRows rows;
  absl::flat_hash_map<int32_t, int32_t> row_of;  // By state, for the changes that have ground.
};

absl::StatusOr<ChangedRows> ChangeRows(const Site& site, const CellChanges& changes);

absl::StatusOr<Site> ChangeSite(const Site& site, const CellChanges& changes);

}  // namespace ird
