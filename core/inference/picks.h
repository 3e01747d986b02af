// The likelihood of a designer's picks. Each pick follows the softmax of the behaviours' true
// returns or, if the designer slips, is uniformly random.
#pragma once

#include <vector>

#include "core/inference/prior.h"

namespace ird {

// Not thread-safe: give each thread its own copy.
class PickLikelihood {
 public:
  PickLikelihood() = default;
  PickLikelihood(const Evidence& evidence, const Prior& prior);

  bool empty() const { return picks_.empty(); }
  // A row for each rejected behaviour, over the prior's columns. rivals() × weights gives the
  // scores: beta times the return by which each rejected behaviour beats the picked one.
  const Matrix& rivals() const { return rivals_; }

  LaneValues LogLikelihood(const LaneMatrix& scores);
  // Adds the gradient, with respect to the weights, of the last call to LogLikelihood.
  void AddGradient(LaneMatrix& gradient);

 private:
  // One pick's rows of `rivals_`.
  struct Span {
    int first;
    int count;
    double slip_rate;
  };

  std::vector<Span> picks_;
  Matrix rivals_;
  Matrix rivals_transposed_;
  LaneMatrix odds_;  // A row for each rival, then one for each picked behaviour.
  LaneMatrix tops_;
  LaneMatrix sums_;
  LaneMatrix logs_;
  LaneMatrix slope_;
};

// Widens a pick's feature rows to the prior's columns. Where the constant is free, it subtracts the
// best training state's features for each step that a row counts, so that adding a constant to
// every reward does not change the row's return.
Matrix MeasureFromBest(const Evidence& evidence, const Prior& prior, int observation,
                       const Matrix& rows);

}  // namespace ird
