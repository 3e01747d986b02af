#include "core/mdp/sparse_backup.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "core/compute/denormals.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/mdp/sparse_backup.cc"
#include "hwy/foreach_target.h"
// Highway's other headers must come after that one.
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace ird::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
constexpr size_t kBlock = SparseBackup::kBlock;

struct Cursor {
  const uint32_t* place;
  const int32_t* next;
  const double* chance;
};

// Computes the expected later value of each row in `run`. A kLength of 0 means that the length is
// known only at run time.
template <size_t kLength>
HWY_INLINE Cursor WeighRun(Cursor at, SparseBackup::Run run, const double* HWY_RESTRICT later,
                           double* HWY_RESTRICT expected) {
  const size_t length = kLength != 0 ? kLength : run.length;
  for (const uint32_t* end = at.place + run.rows; at.place != end; ++at.place, at.next += length) {
    double sum = later[at.next[0]];
    if (kLength != 1) {
      sum *= at.chance[0];
#pragma GCC unroll 4
      for (size_t i = 1; i < length; ++i) sum += at.chance[i] * later[at.next[i]];
      at.chance += length;
    }
    expected[*at.place] = sum;
  }
  return at;
}

// Backs up the first `count` states of a block. `arrays.rewards` and `arrays.values` start at the
// block's first state, while `arrays.later` covers all states.
void BackUpBlock(const SparseBackup::Block& block, const SparseBackup::Arrays& arrays, size_t count,
                 int actions, double discount, double* best_actions) {
  Cursor at{block.places.data(), block.next_states.data(), block.probabilities.data()};
  for (const SparseBackup::Run run : block.runs) {
    at = run.length == 1   ? WeighRun<1>(at, run, arrays.later, arrays.scratch)
         : run.length == 2 ? WeighRun<2>(at, run, arrays.later, arrays.scratch)
         : run.length == 3 ? WeighRun<3>(at, run, arrays.later, arrays.scratch)
         : run.length == 4 ? WeighRun<4>(at, run, arrays.later, arrays.scratch)
                           : WeighRun<0>(at, run, arrays.later, arrays.scratch);
  }
  const hn::CappedTag<double, kLanes> d;
  for (size_t state = 0; state < count; state += Lanes(d)) {
    auto best = Set(d, -HUGE_VAL), best_action = Zero(d), action = Zero(d);
    for (int i = 0; i < actions; ++i, action = Add(action, Set(d, 1))) {
      const auto q = MulAdd(LoadU(d, arrays.scratch + i * kBlock + state), Set(d, discount),
                            LoadU(d, arrays.rewards + i * arrays.plane + state));
      best_action = IfThenElse(Gt(q, best), action, best_action);
      best = Max(best, q);
    }
    StoreU(best, d, arrays.values + state);
    StoreU(best_action, d, best_actions + state);
  }
}

}  // namespace ird::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ird {
namespace {

SparseBackup::Block LayOut(const Mdp& mdp, size_t first) {
  constexpr uint32_t kLongestSorted = 16;  // On longer rows, a missed branch matters little.
  const SparseTransitions& transitions = *mdp.sparse();
  const uint32_t actions = mdp.action_count();
  const uint32_t states = std::min(SparseBackup::kBlock, mdp.state_count() - first);
  const uint32_t* starts = &transitions.row_starts[first * actions];
  const auto rank = [&](uint32_t row) {
    return std::min(starts[row + 1] - starts[row], kLongestSorted);
  };
  std::array<uint32_t, kLongestSorted + 2> cursors{};
  for (uint32_t row = 0; row < states * actions; ++row) ++cursors[rank(row) + 1];
  std::partial_sum(cursors.begin(), cursors.end(), cursors.begin());
  SparseBackup::Block block{.places = std::vector<uint32_t>(states * actions)};
  for (uint32_t state = 0, row = 0; state < states; ++state) {
    for (uint32_t action = 0; action < actions; ++action, ++row)
      block.places[cursors[rank(row)]++] = action * SparseBackup::kBlock + state;
  }
  block.next_states.reserve(starts[states * actions] - starts[0]);
  block.probabilities.reserve(block.next_states.capacity() - cursors[1]);
  for (const uint32_t place : block.places) {
    const uint32_t* row =
        starts + place % SparseBackup::kBlock * actions + place / SparseBackup::kBlock;
    const uint32_t length = row[1] - row[0];
    if (block.runs.empty() || block.runs.back().length != length) block.runs.push_back({length, 0});
    ++block.runs.back().rows;
    for (uint32_t i = row[0]; i < row[1]; ++i) {
      block.next_states.push_back(transitions.next_states[i]);
      if (length > 1) block.probabilities.push_back(transitions.probabilities[i]);
    }
  }
  return block;
}

}  // namespace

HWY_EXPORT(BackUpBlock);

SparseBackup::SparseBackup(const Mdp& mdp, const Context& context)
    : mdp_(mdp), blocks_((mdp.state_count() + kBlock - 1) / kBlock) {
  constexpr int kBlocksPerTask = 16;
  const int blocks = static_cast<int>(blocks_.size());
  context.ParallelFor((blocks + kBlocksPerTask - 1) / kBlocksPerTask, [&](int task) {
    for (int i = task * kBlocksPerTask; i < std::min((task + 1) * kBlocksPerTask, blocks); ++i)
      blocks_[i] = LayOut(mdp, i * kBlock);
  });
}

void SparseBackup::BackUp(const Arrays& arrays, DeterministicPolicy& policy, int step, size_t begin,
                          size_t end) const {
  const FlushDenormals flush;
  std::array<double, kBlock> best_actions;
  for (size_t first = begin; first < end; first += kBlock) {
    const size_t count = std::min(kBlock, mdp_.state_count() - first);
    Arrays own = arrays;
    own.rewards += first;
    own.values += first;
    HWY_DYNAMIC_DISPATCH(BackUpBlock)(blocks_[first / kBlock], own, count, mdp_.action_count(),
                                      mdp_.discount(), best_actions.data());
    policy.SetAll(step, first, absl::MakeConstSpan(best_actions.data(), count));
  }
}

}  // namespace ird
#endif
