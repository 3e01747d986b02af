// A grid made ready for routes under one reward and one robot's radius.
#pragma once

#include <vector>

#include "core/routing/cell_rates.h"
#include "core/routing/footprint.h"

namespace ird {

// Immutable, so that all routes and streams on a map share one.
class CostMap {
 public:
  // `radius` is in metres, or in cells where the grid has no frame.
  CostMap(CellRates rates, double radius);

  const Grid& grid() const { return grid_; }
  const CellRates& rates() const { return rates_; }
  const Footprint& footprint() const { return footprint_; }
  Square square(int state) const { return squares_[state]; }
  int64_t bytes() const { return rates_.bytes() + squares_.size() * sizeof(Square); }

 private:
  CellRates rates_;
  const Grid& grid_;
  Footprint footprint_;
  std::vector<Square> squares_;
};

}  // namespace ird
