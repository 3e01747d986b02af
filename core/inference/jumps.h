// Metropolis moves for the rewards of ground about which the only evidence is picks.
//
// Any pick may be a slip, so the posterior of such a reward is a narrow peak on a plateau as wide
// as the prior. A Hamiltonian trajectory cannot cross between the two. But the written proxies'
// likelihood does not depend on these rewards, so proposals at every scale can be tested without a
// sweep of the world.
#pragma once

#include <optional>
#include <vector>

#include "core/compute/random.h"
#include "core/inference/density.h"

namespace ird {

// A probe is a feature row whose reward the jumps move.
//
// Not thread-safe: give each thread its own copy.
class Jumps {
 public:
  // Returns nullopt if the picks concern no such ground.
  static std::optional<Jumps> Create(const Evidence& evidence, const Prior& prior,
                                     const Density& density);

  // A square root of the prior's covariance with the probes' rewards held fixed. It spans the
  // directions that are left for the Hamiltonian trajectories.
  const Matrix& rest() const { return rest_; }

  // Moves each lane of `weights` several times, with one of `randoms` each. Returns the change.
  LaneMatrix Move(const LaneMatrix& weights, std::vector<Random>& randoms);

  // Returns a point, a few moves from `start`, that explains the picks well.
  Vector Settle(const Vector& start, int64_t seed);

 private:
  Jumps() = default;

  // Both write a proposal to `step_`. ProposeOne returns the log of its Jacobian.
  LaneValues ProposeOne(int probe, bool afresh, std::vector<Random>& randoms);
  void ProposePair(std::vector<Random>& randoms);

  PickLikelihood picks_;
  Matrix probes_;      // probes_ × weights is the reward of each probe.
  Matrix directions_;  // Column i adds 1 to probe i's reward, and nothing to the others'.
  Matrix rest_;
  Matrix score_slopes_;  // Rival by probe.
  // prior_slopes_ × (prior_mean_ - weights) is the log prior's slope along each direction.
  Matrix prior_slopes_;
  Matrix prior_curvature_;
  Vector prior_mean_;
  // Fresh proposals are uniform in asinh(reward / scale_), within ±reaches_[probe].
  double scale_ = 1;
  Vector reaches_;

  LaneMatrix rewards_;
  LaneMatrix step_;
  LaneValues log_likelihood_;
};

}  // namespace ird
