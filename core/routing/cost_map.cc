#include "core/routing/cost_map.h"

#include "core/routing/geometry.h"

namespace ird {
namespace {

// A robot exactly as wide as a gap fits, though 0.175 / 0.05 may round to just over 3.5.
constexpr double kRadiusTolerance = 1e-9;

}  // namespace

CostMap::CostMap(CellRates rates, double radius)
    : rates_(std::move(rates)),
      grid_(rates_.site().grid),
      footprint_{.radius = radius / Resolution(grid_) * (1 - kRadiusTolerance),
                 .diagonal = grid_.options().diagonal},
      squares_(grid_.cell_count()) {
  for (int state = 0, count = grid_.cell_count(); state < count; ++state) {
    squares_[state].marks = grid_.Is(state, Grid::kBlocked)
                                ? kWall
                                : (grid_.Is(state, Grid::kKeepOut) ? kKeepOut : 0) |
                                      (rates_.unfamiliar(state) ? kUnfamiliar : 0);
  }
  MarkSquares(grid_.width(), footprint_, squares_);
}

}  // namespace ird
