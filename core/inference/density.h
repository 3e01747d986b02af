// The unnormalised log posterior of the true reward's weights.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/compute/context.h"
#include "core/inference/observation.h"
#include "core/inference/options.h"
#include "core/inference/prior.h"
#include "core/mdp/soft_sweep.h"

namespace ird {

// Not for several threads at once: give each its own copy.
class Density {
 public:
  // `best` is the best training state's features, which the goal of a site stands for in a choice.
  static absl::StatusOr<Density> Create(const Observations& observations,
                                        const std::vector<std::string>& names, const Vector& best,
                                        const Gaussian& prior, const InferenceOptions& options,
                                        const Context& context);

  // At kLanes points, feature by lane. NaN if `context` was interrupted.
  LaneValues Evaluate(const LaneMatrix& weights, const Context& context, LaneMatrix& gradient);

  const Matrix& prior_precision() const { return *prior_precision_; }

 private:
  // One observation's likelihood, over its own MDP's features.
  struct Term {
    std::vector<int> positions;
    double beta = 1;
    Vector observed;
    std::optional<SoftSweep> sweep;  // None for a choice.
    // Beta times how each rival's totals differ from the observed; the first is the proxy itself.
    // None under MaxEnt-Z.
    Matrix rivals;
    Matrix rivals_transposed;
  };

  Density() = default;

  // These leave the term's gradient in `slope_`.
  LaneValues MaxEntLikelihood(Term& term, const Context& context);
  LaneValues ListLikelihood(Term& term, const Context& context);

  Vector prior_mean_;
  std::shared_ptr<const Matrix> prior_precision_;
  std::vector<Term> terms_;
  LaneMatrix point_;
  LaneMatrix slope_;
  LaneMatrix scores_;
};

}  // namespace ird
