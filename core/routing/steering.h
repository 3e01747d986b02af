// What a drivable route pays for each cell that its centre passes: the mean rate of the ground
// under the robot, and more the nearer that it comes to anything that it must not touch.
#pragma once

#include "absl/functional/function_ref.h"
#include "core/routing/footprint.h"

namespace ird {

// Lengths are in cells, and weights are multiples of the map's typical rate.
class Steering {
 public:
  Steering(double radius, double margin, double typical_rate);

  double radius() const { return radius_; }
  // The distance between the points at which a path's weight is sampled. No peak in the weights is
  // narrower than this.
  double spacing() const { return std::max(0.6 * radius_, 0.5); }
  // No cell farther away than this affects a weight, so greater clearances need not be known.
  int reach() const { return reach_; }
  int disc_reach() const;  // No rate farther away than this affects a weight.
  // The side of a Block, in cells. It is small enough that no block has free cells on both sides of
  // a wall.
  int block_side() const { return block_side_; }

  // Fills in `weights` within `box`. `squares` must cover reach() around that.
  void Weigh(const Plane<Square>& squares, const Plane<float>& clearances,
             absl::FunctionRef<Plane<double>(const Box&)> read_rates, const Box& box,
             Plane<float>& weights) const;

 private:
  double radius_;
  double margin_;
  double typical_rate_;
  int reach_;
  int block_side_;
};

}  // namespace ird
