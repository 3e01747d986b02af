// Finds a way for a drivable route, in clear lines between the cells that stand for blocks.
#pragma once

#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "core/routing/lines.h"

namespace ird {

// From one unmarked cell's centre to another's. Empty if it finds none, which a search of the cells
// very seldom would.
absl::StatusOr<Polyline> SearchBlocks(const SensedMap& map, Cell from, Cell to,
                                      const Context& context);

// Appends a way to the unmarked cell `to` that keeps within `leeway` cells of the box round that
// and the line's last point, which must be an unmarked cell's centre. False if there is none.
bool Extend(const SensedMap& map, Polyline& line, Cell to, int leeway);

}  // namespace ird
