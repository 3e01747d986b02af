// The steps of an episode that no reward may buy: those that touch unfamiliar or keep-out states.
#pragma once

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "core/mdp/mdp.h"
#include "core/planning/occupancy.h"
#include "core/planning/value_iteration.h"

namespace ird {

// CVaR alone is no fence, since any finite risk is taken once the detour is long enough. So each
// touch costs more than a whole episode can earn. Ending the episode on such a state is a touch
// too.
class Fence {
 public:
  // `unfamiliar` is by kind, and may be empty.
  Fence(const Mdp& mdp, const std::vector<uint8_t>& unfamiliar);

  // Sets the penalty from bounds on every reward that Solve will be given.
  void Price(const RewardTable& lowest, const RewardTable& highest);

  bool empty() const { return touches_.values.empty(); }
  double penalty() const { return penalty_; }

  // The best policy for `reward` less the penalties, which its value includes.
  absl::StatusOr<Optimum> Solve(const RewardTable& reward, const Context& context) const;
  double ExpectedTouches(const Occupancy& occupancy) const;

 private:
  void AddCorners();

  const Mdp& mdp_;
  RewardTable touches_;
  std::vector<double> final_touches_;
  double penalty_ = 0;
};

// The states, walls aside, where every action is of an unfamiliar kind.
std::vector<int32_t> UnfamiliarStates(const Mdp& mdp, const std::vector<uint8_t>& unfamiliar);

}  // namespace ird
