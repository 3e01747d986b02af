// The Bellman backup on an MDP with arbitrary transitions.
#pragma once

#include <cstdint>
#include <vector>

#include "core/compute/context.h"
#include "core/mdp/mdp.h"
#include "core/mdp/policy.h"

namespace ird {

// Looping over rows of uneven length would mispredict a branch per row, which costs more than the
// arithmetic. So within each block of states, rows are sorted into runs of equal length.
class SparseBackup {
 public:
  static constexpr size_t kBlock = 2 * DeterministicPolicy::kBlock;

  struct Run {
    uint32_t length;
    uint32_t rows;
  };
  struct Block {
    std::vector<Run> runs;
    std::vector<uint32_t> places;  // By row: its action times kBlock, plus its state in the block.
    std::vector<int32_t> next_states;
    std::vector<double> probabilities;  // None for rows of one outcome.
  };

  SparseBackup(const Mdp& mdp, const Context& context);

  static int64_t Bytes(const Mdp& mdp) { return mdp.table_bytes() + 12 * mdp.transition_count(); }
  size_t scratch_size() const { return kBlock * mdp_.action_count(); }

  // As GridStencil::Backup.
  struct Arrays {
    const double* rewards;
    size_t plane;  // From one action's rewards to the next's, or 0 if they are the same.
    const double* later;
    double* values;
    double* scratch;
  };
  // Backs up the states from `begin` up to `end`, which must both be block boundaries.
  void BackUp(const Arrays& arrays, DeterministicPolicy& policy, int step, size_t begin,
              size_t end) const;

 private:
  const Mdp& mdp_;
  std::vector<Block> blocks_;
};

}  // namespace ird
