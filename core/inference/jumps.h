// Metropolis moves for the rewards of ground that only picks say anything of.
//
// Any pick may be a slip, so the posterior of such a reward is a narrow peak on a plateau as wide
// as the prior. A Hamiltonian trajectory cannot cross between the two. But the written proxies'
// likelihood does not depend on these rewards, so proposing them afresh at every scale costs no
// sweep.
#pragma once

#include <optional>
#include <vector>

#include "core/compute/random.h"
#include "core/inference/density.h"

namespace ird {

// Not for several threads at once: give each its own copy.
class Jumps {
 public:
  // None if the picks concern no such ground.
  static std::optional<Jumps> Create(const Evidence& evidence, const Prior& prior,
                                     const Density& density);

  // The root of the prior with those rewards held fixed: what is left for the trajectories.
  const Matrix& rest() const { return rest_; }

  // Moves each lane of `weights` several times, with one of `randoms` each. Returns the change.
  LaneMatrix Move(const LaneMatrix& weights, std::vector<Random>& randoms);

  // A point near `start` that explains the picks well.
  Vector Settle(const Vector& start, int64_t seed);

 private:
  Jumps() = default;

  // These set `step_`. The first returns the log of the proposal's Jacobian.
  LaneValues ProposeOne(int probe, bool afresh, std::vector<Random>& randoms);
  void ProposePair(std::vector<Random>& randoms);

  PickLikelihood picks_;
  Matrix probes_;      // Times the weights: the reward of each such ground.
  Matrix directions_;  // A column for each probe, which adds 1 to it and nothing to the others.
  Matrix rest_;
  Matrix score_slopes_;  // Rival by probe.
  Matrix prior_slopes_;  // Times the prior's mean less the weights: the log prior's slope by probe.
  Matrix prior_curvature_;
  Vector prior_mean_;
  double scale_ = 1;  // Rewards are proposed evenly in asinh(reward / scale_),
  Vector reaches_;    // up to this for each probe.

  LaneMatrix rewards_;
  LaneMatrix step_;
  LaneValues log_likelihood_;
};

}  // namespace ird
