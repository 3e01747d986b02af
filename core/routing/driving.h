// Makes a drivable route from a path, and keeps a moving robot on its current route unless another
// is clearly better.
#pragma once

#include <optional>

#include "core/routing/route.h"
#include "core/routing/smoothing.h"

namespace ird {

// Smooths `way`, which must have been straightened. Only the route's states and points are set.
Route Drive(const SensedMap& map, Way way);

// A path from the unmarked cell `from` that joins `route` soon after waypoint `progress` and
// follows it as far as `to`. It passes obstacles on the same side as `route`, and makes short
// detours round new ones. Empty if there is no such path. Advances `progress` to the waypoint
// nearest `to`.
Polyline KeepTo(const SensedMap& map, const Route& route, size_t& progress, Cell from, Cell to);

// Whether a robot should leave its way for another.
bool IsClearlyBetter(const SensedMap& map, const Polyline& rival, const Polyline& current);

}  // namespace ird
