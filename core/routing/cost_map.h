// A grid made ready for routes under one reward, for one robot.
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
  // Set for drivable routes: the room that it leaves round itself where it can. Otherwise routes
  // are exact, and made of the grid's moves.
  std::optional<double> margin;
  bool walls_only = false;  // As in Footprint.
};

// Immutable, so that all routes and streams on a map share one.
class CostMap {
 public:
  // For drivable routes. They do not depend on the robot's size.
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

  // Only for drivable routes. There are no blocks where they would be single cells.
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
