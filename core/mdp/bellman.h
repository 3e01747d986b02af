// The steps of value iteration, on any MDP and on several threads.
#pragma once

#include <array>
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

  // How many steps are best taken in one call.
  int steps_at_once() const;

  // Takes `count` steps, of which step i reads values[i % 3] and writes the next of them. Its best
  // actions go to row(i) of `policy`. The crew has threads() members.
  void BackUp(Crew& crew, const std::array<Field*, 3>& values, DeterministicPolicy& policy,
              int count, absl::FunctionRef<int(int)> row);

 private:
  size_t Edge(int share) const;  // Its first state.
  size_t Reach() const;          // How far apart a cell and its neighbours may be, in whole blocks.
  void BackUpStates(size_t begin, size_t end, int share, const Field& later, Field& values,
                    DeterministicPolicy& policy, int row);

  const Mdp& mdp_;
  std::optional<GridStencil> stencil_;  // One of these two.
  std::optional<SparseBackup> sparse_;
  Matrix rewards_;  // By plane, as in GridStencil.
  Matrix scratch_;  // By thread.
};

}  // namespace ird
