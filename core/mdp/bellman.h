// One step of value iteration, on any MDP and on several threads.
#pragma once

#include <optional>

#include "core/compute/crew.h"
#include "core/mdp/grid_stencil.h"
#include "core/mdp/sparse_backup.h"

namespace ird {

class Bellman {
 public:
  // `stride` is the largest of those of the tables that it will be given.
  Bellman(const Mdp& mdp, int stride, const Context& context);

  static int64_t Bytes(const Mdp& mdp, int stride);
  int threads() const { return static_cast<int>(scratch_.rows()); }  // That are worth using.

  // To `reward`, less `weight` times any `costs`.
  void SetReward(const RewardTable& reward, const RewardTable* costs, double weight);

  // The best actions go to that step of `policy`. The crew has threads() members.
  void BackUp(Crew& crew, const Field& later, Field& values, DeterministicPolicy& policy, int step);

 private:
  const Mdp& mdp_;
  std::optional<GridStencil> stencil_;  // One of these two.
  std::optional<SparseBackup> sparse_;
  Matrix rewards_;  // By plane, as in GridStencil.
  Matrix scratch_;  // By thread.
};

}  // namespace ird
