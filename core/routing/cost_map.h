// The costmap: a grid's obstacles inflated by one robot's radius, and its cells' costs under one
// reward.
#pragma once

#include <memory>
#include <optional>

#include "core/routing/blocks.h"
#include "core/routing/cell_rates.h"
#include "core/routing/steering.h"

namespace ird {

// Lengths are in metres, or in cells where the grid has no frame.
struct Robot {
  static constexpr double kDefaultMargin = 0.6;

  double radius = 0;
  // The clearance that a drivable route keeps round the robot where it can. If unset, routes are
  // exact, and made of the grid's moves.
  std::optional<double> margin;
  bool walls_only = false;  // As in Footprint.
};

// Immutable, so that all routes and streams on a map share one.
class CostMap {
 public:
  // The clearances that drivable routes need. Robots of any size can share them.
  static absl::StatusOr<Plane<float>> FindClearances(const CellRates& rates, bool walls_only,
                                                     const Context& context);

  // `clearances` are needed where the robot has a margin.
  static absl::StatusOr<CostMap> Create(std::shared_ptr<const CellRates> rates, const Robot& robot,
                                        std::shared_ptr<const Plane<float>> clearances,
                                        const Context& context);

  const Grid& grid() const { return rates_->site().grid; }
  const CellRates& rates() const { return *rates_; }
  const Footprint& footprint() const { return footprint_; }
  const Plane<Square>& squares() const { return squares_; }
  Square square(int state) const { return squares_.values[state]; }
  Plane<double> ReadRates(const Box& box) const;

  // What a search pays to leave a cell, per unit of length: its rate, or what Steering makes of it.
  double weight(int state) const {
    return steering_ ? weights_.values[state] : rates_->rate(state);
  }
  double least_weight() const { return least_weight_; }
  double typical_weight() const { return steering_ ? 1 : rates_->typical_rate(); }

  // These four are set only for drivable routes. blocks() is empty if a block would be one cell.
  const std::optional<Steering>& steering() const { return steering_; }
  const Plane<float>& clearances() const { return *clearances_; }
  const Plane<float>& weights() const { return weights_; }
  const Plane<Block>& blocks() const { return blocks_; }

 private:
  CostMap() = default;

  absl::Status PrepareToDrive(const Context& context);

  std::shared_ptr<const CellRates> rates_;
  Footprint footprint_;
  Plane<Square> squares_;
  double least_weight_ = 0;
  std::optional<Steering> steering_;
  std::shared_ptr<const Plane<float>> clearances_;
  Plane<float> weights_;
  Plane<Block> blocks_;
};

}  // namespace ird
