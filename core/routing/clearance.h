// How far each cell's centre is from the nearest wall, keep-out zone or unfamiliar cell.
#pragma once

#include "core/compute/context.h"
#include "core/routing/footprint.h"

namespace ird {

inline constexpr int kMostClearance = 4096;

// The distance in cells from each centre to the nearest point of any cell with one of kOwnMarks,
// capped at `most`.
Plane<float> Clearances(const Plane<Square>& squares, int most, const Context& context);

}  // namespace ird
