// The SIMD kernel behind SoftSweep, and the arrays that it works on.
#pragma once

#include <cstdint>
#include <vector>

#include "core/compute/context.h"
#include "core/compute/matrix.h"
#include "core/compute/pacer.h"
#include "core/mdp/mdp.h"

namespace ird {

// An MDP with its states numbered in the order of `reach`, so that step t needs only a prefix.
struct SweepLayout {
  int horizon = 0;
  int actions = 0;
  bool deterministic = false;  // And undiscounted.
  Reach reach;
  std::vector<double> initial;    // The start probabilities of the first states.
  SparseTransitions transitions;  // With the discount in their probabilities.
  // A state's actions fall into equal runs that share a reward: one run where they all do.
  int runs = 1;
  int run_length = 1;
  std::vector<int32_t> terms;  // By state and run: which distinct reward it has.
  // With deterministic moves, the entries of `terms` that lead to each state. Each list is padded
  // to a positive multiple of four with an index one past the last entry.
  std::vector<int32_t> sources;
  std::vector<uint32_t> source_ends;
  Matrix term_features;  // Term by feature, lengths included.
  Matrix feature_terms;  // Its transpose, with the lengths as a last row.
};

struct SweepBuffers {
  LaneMatrix rewards;  // In: by term.
  LaneMatrix visits;   // Out: by term.
  LaneMatrix totals;
  Vector scratch;
  Vector tape;
  Pacer pacer;
};

// How many steps of the backward sweep to keep in memory at a time, if one step takes `step_bytes`.
// A longer sweep keeps checkpoints and is computed twice, so memory grows with the square root of
// the horizon.
int SegmentLength(int horizon, int64_t step_bytes);

// False if interrupted.
bool RunSweepKernel(const SweepLayout& layout, const Context& context, SweepBuffers& buffers,
                    LaneValues& log_partition);

}  // namespace ird
