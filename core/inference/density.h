// The unnormalised log posterior of the true reward's weights.
#pragma once

#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "core/compute/context.h"
#include "core/inference/options.h"
#include "core/inference/picks.h"
#include "core/mdp/soft_sweep.h"

namespace ird {

// Not thread-safe: give each thread its own copy.
class Density {
 public:
  // The density is over the prior's columns, which may outnumber the features.
  static absl::StatusOr<Density> Create(const Evidence& evidence, const Prior& prior,
                                        const InferenceOptions& options, const Context& context);

  // The same density, as it would be if the designer had picked nothing.
  Density WithoutPicks() const;

  // Returns the log density at kLanes points, the columns of `weights`, and sets `gradient`.
  // Returns NaN if `context` was interrupted.
  LaneValues Evaluate(const LaneMatrix& weights, const Context& context, LaneMatrix& gradient);

  const Matrix& prior_precision() const { return *prior_precision_; }
  const PickLikelihood& picks() const { return picks_; }

 private:
  // One written proxy's likelihood, over its own MDP's features.
  struct Term {
    std::vector<int> positions;
    double scale = 1;  // Converts the weights to the units of this proxy's agent.
    double beta = 1;
    Vector observed;  // φ̃: the feature totals of this proxy's agent.
    SoftSweep sweep;
    // For Sample-Z, a row per alternative proxy: beta times its totals less `observed`. Row 0 is
    // the proxy itself, so it is all zeros. Empty under MaxEnt-Z.
    Matrix rivals;
    Matrix rivals_transposed;
  };

  Density() = default;

  // Each returns the term's log-likelihood at `point_`, and leaves its gradient in `slope_`.
  LaneValues MaxEntLikelihood(Term& term, const Context& context);
  LaneValues SampleLikelihood(Term& term, const Context& context);

  Vector prior_mean_;
  std::shared_ptr<const Matrix> prior_precision_;
  std::vector<Term> terms_;
  PickLikelihood picks_;
  LaneMatrix point_;
  LaneMatrix slope_;
  LaneMatrix scores_;
};

}  // namespace ird
