// The distribution over states as a policy carries it through an episode.
#pragma once

#include <optional>
#include <vector>

#include "core/mdp/mdp.h"
#include "core/planning/grid_stencil.h"
#include "core/planning/policy.h"

namespace ird {

class Flow {
 public:
  Flow(const Mdp& mdp, const Policy& policy);

  // Takes the steps in order, from 0.
  void Advance(int step);

  // Every state with any mass is among these.
  const std::vector<int32_t>& states() const { return states_; }
  double mass(int state) const { return mass_[state]; }
  double visits(int state, int action) const { return visits_(action, state); }  // So far.

 private:
  void ScatterRows(int step);
  template <typename Land>
  void Scatter(int step, const Land& land);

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
  std::vector<double> probabilities_;
};

}  // namespace ird
