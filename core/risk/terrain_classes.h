// Which features are classes of terrain, that share each cell between them, and which are
// measurements laid over those. Either may come as a grid's terrains or as its layers.
#pragma once

#include "core/compute/matrix.h"

namespace ird {

// By feature: the share of a cell that a unit of it covers, or 0 if it is no class. `rows` are the
// kinds of ground of one world, with their `counts`.
Vector FindTerrainClasses(const Matrix& rows, const Vector& counts);

}  // namespace ird
