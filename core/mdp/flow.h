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
  // If `counted` is given, the flow also tracks the variance of that reward's total.
  Flow(const Mdp& mdp, const Policy& policy, const RewardTable* counted = nullptr);

  static int64_t Bytes(const Mdp& mdp) {
    return mdp.table_bytes() * (mdp.discount() < 1 ? 3 : 1) + 36 * int64_t{mdp.state_count()} +
           (mdp.grid() != nullptr ? 0
                                  : 2 * sizeof(Move) * mdp.transition_count() / mdp.action_count());
  }

  // The policy takes the same actions up to this step.
  int repeats_until() const { return repeats_until_; }
  // Moves the mass on by one step. Steps must be taken in order.
  void Advance(int step);
  // The L1 distance between the mass now and at the previous call, or infinity on the first call.
  double Movement();
  // Adds the visits of `count` steps like `step` at once. The policy must be deterministic, and the
  // distribution must have stopped changing.
  void Repeat(int step, int count);

  // Every state with any mass is among these.
  const std::vector<int32_t>& states() const { return states_; }
  double mass(int state) const { return mass_[state]; }  // Episodes that have ended have none.
  // The next three cover the steps taken so far.
  double visits(int state, int action) const {
    return (discounted() ? plain_visits_ : visits_)(action, state);
  }
  double discounted_visits(int state, int action) const {
    return (discounted() ? discounted_visits_ : visits_)(action, state);
  }
  double variance() const { return variance_; }

 private:
  struct Move {
    int32_t from;
    int32_t to;
    double chance;
  };

  bool discounted() const { return mdp_.discount() < 1; }
  void TallyDiscounted(double times, double weight);
  void ListMoves(int step);
  void ScatterListed(int step);
  template <typename Land>
  void Scatter(int step, const Land& land);
  void AddVariance();

  const Mdp& mdp_;
  const Policy& policy_;
  const DeterministicPolicy* deterministic_;
  int repeats_until_;
  bool dense_ = false;
  std::optional<GridStencil> stencil_;
  GridStencil::Range live_;
  Field mass_;
  Field next_mass_;
  Matrix visits_;  // With a discount, each step's are moved from here to the next two.
  Matrix plain_visits_;
  Matrix discounted_visits_;
  double weight_ = 1;    // The discount factor of the next step.
  Vector earlier_mass_;  // The mass at the last call of Movement.
  std::vector<int32_t> states_;
  std::vector<int32_t> landings_;
  std::vector<double> probabilities_;  // By entry of `states_`, and action.
  std::vector<int32_t> listed_actions_;
  std::vector<Move> listed_moves_;
  int64_t mismatches_ = 0;  // Actions that differed from listed_actions_, since ListMoves.

  const RewardTable* counted_;
  // By state: its mass times how far the totals of the episodes in it are above the mean. Measuring
  // from the mean keeps large totals from swamping a small variance.
  Vector lead_;
  Vector next_lead_;
  double ended_mass_ = 0;  // Episodes that are over are like one more state, which earns nothing.
  double ended_lead_ = 0;
  double variance_ = 0;
};

}  // namespace ird
