#include "core/routing/cost_map.h"

#include "base/status.h"
#include "core/mdp/geometry.h"
#include "core/routing/clearance.h"

namespace ird {
namespace {

// A robot exactly as wide as a gap fits, though 0.175 / 0.05 may round to just over 3.5.
constexpr double kRadiusTolerance = 1e-9;

Plane<Square> OwnMarks(const CellRates& rates, bool walls_only) {
  const Grid& grid = rates.site().grid;
  Plane<Square> squares({0, 0, grid.width(), grid.height()});
  const uint8_t keep_out = walls_only ? 0 : kKeepOut;
  for (int state = 0, count = grid.cell_count(); state < count; ++state) {
    squares.values[state].marks = grid.Is(state, Grid::kBlocked)
                                      ? kWall
                                      : (grid.IsOffLimits(state) ? keep_out : 0) |
                                            (rates.unfamiliar(state) ? kUnfamiliar : 0);
  }
  return squares;
}

// Calls work(band) for bands of about `rows` rows.
absl::Status ForEachBand(const Box& box, int rows, const Context& context,
                         absl::FunctionRef<void(const Box&)> work) {
  context.ParallelFor((box.bottom + rows - 1) / rows, [&](int band) {
    if (context.Check().ok())
      work({0, band * rows, box.right, std::min((band + 1) * rows, box.bottom)});
  });
  return context.Check();
}

}  // namespace

absl::StatusOr<Plane<float>> CostMap::FindClearances(const CellRates& rates, bool walls_only,
                                                     const Context& context) {
  IRD_RETURN_IF_ERROR(context.MakeRoom(8 * int64_t{rates.site().grid.cell_count()}));
  Plane<float> clearances = Clearances(OwnMarks(rates, walls_only), kMostClearance, context);
  IRD_RETURN_IF_ERROR(context.Check());
  return clearances;
}

absl::StatusOr<CostMap> CostMap::Create(std::shared_ptr<const CellRates> rates, const Robot& robot,
                                        std::shared_ptr<const Plane<float>> clearances,
                                        const Context& context) {
  CostMap map;
  map.rates_ = std::move(rates);
  map.least_weight_ = map.rates_->least_rate();
  const Grid& grid = map.grid();
  map.footprint_ = {robot.radius / Resolution(grid) * (1 - kRadiusTolerance), robot.walls_only};
  IRD_RETURN_IF_ERROR(context.MakeRoom(sizeof(Square) * grid.cell_count()));
  map.squares_ = OwnMarks(*map.rates_, robot.walls_only);
  IRD_RETURN_IF_ERROR(context.Check());
  MarkSquares(grid, map.footprint_, map.squares_);
  map.clearances_ = robot.margin ? std::move(clearances) : std::make_shared<Plane<float>>();
  if (!robot.margin) return map;
  map.steering_.emplace(map.footprint_.radius, *robot.margin / Resolution(grid),
                        map.rates_->typical_rate());
  IRD_RETURN_IF_ERROR(map.PrepareToDrive(context));
  return map;
}

absl::Status CostMap::PrepareToDrive(const Context& context) {
  const Box& whole = squares_.box;
  const int side = steering_->block_side();
  // Each band is weighed with the ground round it, so it should be a few robots high.
  const int rows = std::max(64, static_cast<int>(6 * steering_->radius()));
  const int64_t band_cells =
      std::min<int64_t>(whole.bottom, rows) * 3 / 2 * (whole.right + rows / 2);
  IRD_RETURN_IF_ERROR(
      context.MakeRoom(sizeof(float) * whole.area() + 24 * band_cells * context.threads() +
                       (side > 1 ? sizeof(Block) * whole.InBlocks(side).area() : 0)));
  weights_ = Plane<float>(whole);
  IRD_RETURN_IF_ERROR(ForEachBand(whole, rows, context, [&](const Box& band) {
    steering_->Weigh(
        squares_, *clearances_, [&](const Box& box) { return ReadRates(box); }, band, weights_);
  }));
  float least = 1;
  for (size_t i = 0; i < weights_.values.size(); ++i) least = std::min(least, weights_.values[i]);
  least_weight_ = least;
  if (side == 1) return absl::OkStatus();
  blocks_ = Plane<Block>(whole.InBlocks(side));
  return ForEachBand(blocks_.box, 32, context,
                     [&](const Box& band) { FindBlocks(squares_, weights_, side, band, blocks_); });
}

Plane<double> CostMap::ReadRates(const Box& box) const {
  Plane<double> plane(box);
  for (int y = box.top; y < box.bottom; ++y) {
    const int first = grid().StateOf({box.left, y});
    double* row = &plane.at(box.left, y);
    for (int i = 0; i < box.width(); ++i) row[i] = rates_->rate(first + i);
  }
  return plane;
}

}  // namespace ird
