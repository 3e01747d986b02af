// The coarse search for a drivable route: A* over blocks, whose representative cells are then
// joined by clear lines.
#pragma once

#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "core/routing/lines.h"

namespace ird {

// A path between the centres of two unmarked cells. Empty if blocks are single cells, or if it
// finds no path; in the second case a search of the cells very seldom finds one either.
absl::StatusOr<Polyline> SearchBlocks(const SensedMap& map, Cell from, Cell to,
                                      const Context& context);

// Extends `line`, which must end at the centre of an unmarked cell, to the unmarked cell `to`. The
// extension stays within `leeway` cells of the bounding box of those two cells. Returns false if
// there is no such path.
bool Extend(const SensedMap& map, Polyline& line, Cell to, int leeway);

}  // namespace ird
