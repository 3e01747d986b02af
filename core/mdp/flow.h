// The forward pass: the distribution over states as a policy carries it through an episode.
#pragma once

#include <optional>
#include <vector>

#include "core/mdp/grid_stencil.h"
#include "core/mdp/mdp.h"
#include "core/mdp/policy.h"

namespace ird {

class Flow {
 public:
  // With `counted`, it also keeps the variance of that reward's total.
  Flow(const Mdp& mdp, const Policy& policy, const RewardTable* counted = nullptr);

  static int64_t Bytes(const Mdp& mdp) {
    return mdp.table_bytes() + 24 * int64_t{mdp.state_count()};
  }

  // Takes the steps in order.
  void Advance(int step);

  // Every state with any mass is among these.
  const std::vector<int32_t>& states() const { return states_; }
  double mass(int state) const { return mass_[state]; }
  double visits(int state, int action) const { return visits_(action, state); }  // So far.
  double variance() const { return variance_; }                                  // So far.

 private:
  void ScatterRows(int step);
  template <typename Land>
  void Scatter(int step, const Land& land);
  void AddVariance();

  const Mdp& mdp_;
  const Policy& policy_;
  const DeterministicPolicy* deterministic_;
  bool dense_ = false;
  std::optional<GridStencil> stencil_;
  Field mass_;
  Field next_mass_;
  Matrix visits_;
  std::vector<int32_t> states_;
  std::vector<int32_t> landings_;
  std::vector<double> probabilities_;  // By entry of `states_`, and action.

  const RewardTable* counted_;
  // By state: its mass times how far the totals of the episodes in it are above the mean. Measuring
  // from the mean keeps large totals from swamping a small variance.
  Vector lead_;
  Vector next_lead_;
  double variance_ = 0;
};

}  // namespace ird
