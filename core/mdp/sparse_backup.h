// The Bellman backup on an MDP with arbitrary transitions.
#pragma once

#include <cstdint>
#include <vector>

#include "core/mdp/mdp.h"
#include "core/mdp/policy.h"

namespace ird {

// Rows of uneven length would cost a mispredicted branch each, which is more than their arithmetic.
// So within each block of states they are kept in runs of equal length.
class SparseBackup {
 public:
  static constexpr size_t kBlock = 4 * DeterministicPolicy::kBlock;

  SparseBackup(const Mdp& mdp, const RewardTable& reward);

  static int64_t Bytes(const Mdp& mdp, const RewardTable& /*reward*/) {
    return 2 * mdp.table_bytes() + 12 * mdp.transition_count();
  }

  // For the states from `begin`, which starts a block, to `end`, which ends one.
  void BackUp(const double* later, double* values, DeterministicPolicy& policy, int step,
              size_t begin, size_t end) const;

 private:
  struct Run {
    uint32_t length;
    uint32_t rows;
  };
  struct Row {
    double reward;
    uint32_t place;  // Among its block's states and actions.
  };

  void WeighActions(size_t block, const double* later, double* q) const;

  const Mdp& mdp_;
  std::vector<uint32_t> first_runs_;  // By block, and one more.
  std::vector<Run> runs_;
  std::vector<Row> rows_;
  std::vector<int32_t> next_states_;
  std::vector<double> probabilities_;
};

}  // namespace ird
