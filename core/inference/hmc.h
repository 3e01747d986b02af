// Hamiltonian Monte Carlo for kLanes chains in step, one in each SIMD lane.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "core/compute/random.h"
#include "core/inference/jumps.h"

namespace ird {

// The coordinates in which the chains move: those in which a Gaussian fit is a standard normal.
struct Frame {
  using Flags = Eigen::ArrayX<bool>;

  Frame(Gaussian gaussian, Flags exact_axes);

  Gaussian fit;
  Matrix root_transposed;
  Flags exact;  // The axes along which warm-up found the posterior to be that Gaussian.
};

struct Tuning {
  double step = 0.7;
  double typical_force = 0;
};

// A step is a drift under a reference density and a kick by the force with which the posterior
// differs from it. The reference is the frame's fit. Along exact axes that drift is a rotation,
// which allows long steps. Along the others it is a leapfrog step, since a rotation would keep the
// chains out of a tail that is wider than the fit's.
//
// Answers, and terrain that the agent shuns, put walls in the posterior that may be a thousand
// times thinner than the open side is wide. Where a step has run into one, the momentum is
// reflected in place of the kick. Either depends on the position alone, keeps volume and is
// reversible, so the Metropolis test keeps the chains exact. Reflection is as in Afshar and Domke,
// "Reflection, Refraction, and Hamiltonian Monte Carlo" (2015), but at the point reached, not at
// the wall.
//
// With `jumps`, the frame spans only the rest of the weights, and the two kinds of move take turns.
class Chains {
 public:
  // Starts each chain at a draw from the fit, pulled towards its centre until it is plausible.
  Chains(Density density, std::optional<Jumps> jumps, std::shared_ptr<const Frame> frame,
         int64_t seed, int batch, const Context& context);

  // One trajectory for each chain. With `adapt`, it also adjusts the tuning.
  void Move(bool adapt);

  // The chains go on from `positions` in a new frame.
  void Reframe(std::shared_ptr<const Frame> frame, const LaneMatrix& positions);
  // During warm-up only: a chain far less plausible than the rest restarts from the best.
  void RescueStragglers();

  const LaneMatrix& weights() const { return now_.weights; }
  const LaneMatrix& positions() const { return now_.position; }
  const LaneMatrix& gradients() const { return now_.gradient; }
  Tuning& tuning() { return tuning_; }
  int TakeDivergences() { return std::exchange(divergences_, 0); }
  int64_t gradient_count() const { return gradient_count_; }

 private:
  using LaneFlags = Eigen::Array<bool, 1, kLanes>;

  // Gradients are in the frame's coordinates.
  struct State {
    LaneMatrix position;
    LaneMatrix jumped;  // What the jumps have added to the weights.
    LaneMatrix weights;
    LaneMatrix gradient;
    LaneMatrix force;  // The gradient less the reference's.
    LaneValues log_density;

    void CopyLane(int lane, const State& other, int other_lane);
  };

  void Evaluate(State& state);
  void DrawNormal(LaneMatrix& values);
  LaneValues DrawUniform();

  void DriftUnderFit(const LaneValues& steps);
  // Returns which lanes were in a wall.
  LaneFlags Kick(const LaneValues& steps, bool at_end);
  void Adapt(const LaneValues& error);

  Density density_;
  std::optional<Jumps> jumps_;
  std::shared_ptr<const Frame> frame_;
  const Context& context_;
  std::vector<Random> randoms_;  // One for each chain.
  Tuning tuning_;
  State now_;
  State proposal_;
  LaneMatrix momentum_;
  LaneMatrix weight_gradient_;
  int adaptations_ = 0;
  int divergences_ = 0;
  int64_t gradient_count_ = 0;
};

}  // namespace ird
