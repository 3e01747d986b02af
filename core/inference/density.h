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

// Not for several threads at once: give each its own copy.
class Density {
 public:
  // Over the prior's columns.
  static absl::StatusOr<Density> Create(const Evidence& evidence, const Prior& prior,
                                        const InferenceOptions& options, const Context& context);

  // The same density, as it would be if the designer had picked nothing.
  Density WithoutPicks() const;

  // At kLanes points, feature by lane. NaN if `context` was interrupted.
  LaneValues Evaluate(const LaneMatrix& weights, const Context& context, LaneMatrix& gradient);

  const Matrix& prior_precision() const { return *prior_precision_; }
  const PickLikelihood& picks() const { return picks_; }

 private:
  // One written proxy's likelihood, over its own MDP's features.
  struct Term {
    std::vector<int> positions;
    double scale = 1;  // Its agent's units per unit of the weights.
    double beta = 1;
    Vector observed;
    SoftSweep sweep;
    // Beta times how each rival's totals differ from the observed; the first is the proxy itself.
    // None under MaxEnt-Z.
    Matrix rivals;
    Matrix rivals_transposed;
  };

  Density() = default;

  // These leave the term's gradient in `slope_`.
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
