// The Bellman backups of value iteration, on a grid or a tabular MDP, shared among threads.
#pragma once

#include <array>
#include <optional>

#include "core/compute/crew.h"
#include "core/mdp/grid_stencil.h"
#include "core/mdp/sparse_backup.h"

namespace ird {

class Bellman {
 public:
  // `stride` is the largest stride of any table that SetReward will be given.
  Bellman(const Mdp& mdp, int stride, const Context& context);

  static int64_t Bytes(const Mdp& mdp, int stride);
  int threads() const { return static_cast<int>(scratch_.rows()); }  // How many are worth using.

  // Sets the reward to `reward` - `weight` × `costs`. `costs` may be null.
  void SetReward(const RewardTable& reward, const RewardTable* costs, double weight);

  // How many steps are best taken in one call.
  int steps_at_once() const;

  // Takes `count` steps. Step i reads values[i % 3], writes values[(i + 1) % 3], and stores its
  // best actions in row(i) of `policy`. `crew` must have threads() members.
  void BackUp(Crew& crew, const std::array<Field*, 3>& values, DeterministicPolicy& policy,
              int count, absl::FunctionRef<int(int)> row);

 private:
  size_t Edge(int share) const;  // The first state of a thread's share.
  size_t Reach() const;          // The largest offset to a neighbour, rounded up to whole blocks.
  void BackUpStates(size_t begin, size_t end, int share, const Field& later, Field& values,
                    DeterministicPolicy& policy, int row);

  const Mdp& mdp_;
  std::optional<GridStencil> stencil_;  // Exactly one of these two is set.
  std::optional<SparseBackup> sparse_;
  Matrix rewards_;  // By plane, as in GridStencil.
  Matrix scratch_;  // By thread.
};

}  // namespace ird
