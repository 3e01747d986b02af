// How far each cell's centre is from the nearest wall, keep-out zone or unfamiliar cell.
#pragma once

#include "core/compute/context.h"
#include "core/routing/footprint.h"

namespace ird {

inline constexpr int kMostClearance = 4096;

// In cells, to the nearest point of a cell that has a mark of its own, and at most `most`.
Plane<float> Clearances(const Plane<Square>& squares, int most, const Context& context);

}  // namespace ird
