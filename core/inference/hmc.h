// Hamiltonian Monte Carlo for kLanes chains in step, one in each SIMD lane.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/compute/random.h"
#include "core/inference/density.h"

namespace ird {

// The coordinates in which the chains move: those in which a Gaussian fit is a standard normal.
struct Frame {
  explicit Frame(Gaussian gaussian);

  Gaussian fit;
  Matrix root_transposed;
};

struct Tuning {
  double step = 0.7;
  double typical_force = 0;
};

// The motion under the fit is a rotation, done exactly, so only the force by which the posterior
// differs from the fit limits the step. Terrain that the agent shuns puts a wall in the posterior,
// which may be a thousand times thinner than the open side is wide. Where the force says that a
// step has run into one, the momentum is reflected in place of the kick. Either move depends on the
// position alone, keeps volume and is reversible, so the Metropolis test keeps the chains exact.
class Chains {
 public:
  // Starts each chain at a draw from the fit, pulled towards its centre until it is plausible.
  Chains(Density density, std::shared_ptr<const Frame> frame, int64_t seed, int batch,
         const Context& context);

  // One trajectory for each chain. With `adapt`, it also adjusts the tuning.
  void Move(bool adapt);

  // The chains go on from `positions` in a new frame.
  void Reframe(std::shared_ptr<const Frame> frame, const LaneMatrix& positions);
  // During warm-up only: a chain far less plausible than the rest restarts from the best.
  void RescueStragglers();

  const LaneMatrix& weights() const { return now_.weights; }
  const LaneMatrix& positions() const { return now_.position; }
  const LaneMatrix& forces() const { return now_.force; }  // The gradient, less the fit's.
  Tuning& tuning() { return tuning_; }
  int divergences() const { return divergences_; }
  int64_t gradient_count() const { return gradient_count_; }

 private:
  struct State {
    LaneMatrix position;
    LaneMatrix weights;
    LaneMatrix force;
    LaneValues log_density;

    void CopyLane(int lane, const State& other, int other_lane);
  };

  void Evaluate(State& state);
  void DrawNormal(LaneMatrix& values);
  LaneValues DrawUniform();
  // Returns which lanes were in a wall.
  Eigen::Array<bool, 1, kLanes> Kick(const LaneValues& steps, bool at_end);
  void Adapt(const LaneValues& acceptance);

  Density density_;
  std::shared_ptr<const Frame> frame_;
  const Context& context_;
  std::vector<Random> randoms_;  // One for each chain.
  Tuning tuning_;
  State now_;
  State proposal_;
  LaneMatrix momentum_;
  LaneMatrix gradient_;
  int adaptations_ = 0;
  int divergences_ = 0;
  int64_t gradient_count_ = 0;
};

}  // namespace ird
