// Hamiltonian Monte Carlo (Duane, Kennedy, Pendleton and Roweth 1987) for kLanes chains in
// lockstep, one in each SIMD lane.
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
  double typical_force = 0;  // A running average of the chains' median force.
};

// Each step is a drift under a reference density, the frame's fit, and then a kick by the force
// with which the posterior differs from it. This is split HMC (Shahbaba, Lan, Johnson and Neal
// 2014). Along exact axes the drift is a rotation, which allows long steps. Along the others it is
// a leapfrog step, since a rotation would keep the chains out of a tail that is wider than the
// fit's.
//
// The designer's answers, and terrain that the agent avoids, put walls in the posterior: the
// density may fall a thousand times faster on one side than on the other. When a step lands in a
// wall, the momentum is reflected instead of kicked. The choice depends on the position alone, and
// both updates preserve volume and are reversible, so the Metropolis test keeps the chains exact.
// Reflection is as in Afshar and Domke, "Reflection, Refraction, and Hamiltonian Monte Carlo"
// (2015), but happens at the point reached, not at the wall.
//
// With `jumps`, the frame spans only the directions that the jumps do not move, and jumps alternate
// with trajectories.
class Chains {
 public:
  // Starts each chain at a draw from the fit, pulled towards its centre until it is plausible.
  Chains(Density density, std::optional<Jumps> jumps, std::shared_ptr<const Frame> frame,
         int64_t seed, int batch, const Context& context);

  // Runs one trajectory for each chain. With `adapt`, also adjusts the tuning.
  void Move(bool adapt);

  // Switches to a new frame, in which the chains are at `positions`.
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
