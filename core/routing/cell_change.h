// What a robot senses at a cell, where that differs from its map.
#pragma once

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "core/mdp/mdp.h"

namespace ird {

// It replaces any earlier change there. With no features, and not blocked, it undoes that one.
struct CellChange {
  NamedValues features;  // Laid over the map's; names may be new to it.
  bool blocked = false;

  bool operator==(const CellChange&) const = default;
};

using CellChanges = absl::flat_hash_map<int32_t, CellChange>;  // By state.

// The grid `mdp` as changed, with episodes of `horizon` steps from `start`.
absl::StatusOr<Mdp> ChangeGrid(const Mdp& mdp, const CellChanges& changes, int start, int horizon);

}  // namespace ird
