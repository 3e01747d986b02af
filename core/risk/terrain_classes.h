// Tells classes of terrain, which share each cell between them, from measurements that are laid
// over them. Either may come as a grid's terrains or as its layers.
#pragma once

#include "core/compute/matrix.h"

namespace ird {

// Returns, by feature, the share of a cell that one unit of it covers, or 0 if it is not a class.
// `rows` are the kinds of ground in one world, with their `counts`.
Vector FindTerrainClasses(const Matrix& rows, const Vector& counts);

}  // namespace ird
