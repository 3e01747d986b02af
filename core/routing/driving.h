// The drivable route along a way that a search found, or along the one that a robot is on.
#pragma once

#include <optional>

#include "core/routing/route.h"
#include "core/routing/smoothing.h"

namespace ird {

// Its states and points. `way` has been straightened.
Route Drive(const SensedMap& map, Way way);

// A way from `from`, an unmarked cell, that joins `route` soon after its waypoint `progress` and
// keeps to it as far as `to`, on the same side of everything, round what has come to lie on it.
// Empty if there is none. `progress` moves on to the waypoint nearest `to`.
Polyline KeepTo(const SensedMap& map, const Route& route, size_t& progress, Cell from, Cell to);

// Whether a robot should leave its way for another.
bool IsClearlyBetter(const SensedMap& map, const Polyline& rival, const Polyline& current);

}  // namespace ird
