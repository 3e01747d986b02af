// The likelihood of all of a designer's picks: each is by the softmax of the behaviours' true
// returns or, where the designer slips, at random.
#pragma once

#include <vector>

#include "core/inference/prior.h"

namespace ird {

// Not for several threads at once: give each its own copy.
class PickLikelihood {
 public:
  PickLikelihood() = default;
  PickLikelihood(const Evidence& evidence, const Prior& prior);

  bool empty() const { return picks_.empty(); }
  // A row for each rejected behaviour, over the prior's columns. Times the weights, these are the
  // scores: by how much it would have beaten the one that was picked.
  const Matrix& rivals() const { return rivals_; }

  LaneValues LogLikelihood(const LaneMatrix& scores);
  // Of the last LogLikelihood, with respect to the weights.
  void AddGradient(LaneMatrix& gradient);

 private:
  struct Span {
    int first;
    int count;
    double slip_rate;
  };

  std::vector<Span> picks_;
  Matrix rivals_;
  Matrix rivals_transposed_;
  LaneMatrix odds_;  // The rivals', then each pick's own.
  LaneMatrix tops_;
  LaneMatrix sums_;
  LaneMatrix logs_;
  LaneMatrix slope_;
};

// Rows of a pick's features over the prior's columns, such that a constant added to every reward
// adds nothing to theirs: each step that a row counts is measured from the best training state.
Matrix MeasureFromBest(const Evidence& evidence, const Prior& prior, int observation,
                       const Matrix& rows);

}  // namespace ird
