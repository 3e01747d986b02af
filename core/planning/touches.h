// Counts the steps of an episode that touch unfamiliar or keep-out states, and plans to avoid them
// whatever the reward.
//
// CVaR alone is no fence, since any finite risk is taken once the detour is long enough. So plans
// first keep their expected touches within a tolerance of the fewest, and only then seek reward.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "core/mdp/occupancy.h"
#include "core/mdp/value_iteration.h"
#include "core/risk/reward_model.h"

namespace ird {

// A step touches the state that it leaves, and a diagonal move also the cells whose corners it
// passes. The state in which the episode ends is touched too.
class Touches {
 public:
  // Counts touches of keep-out zones only.
  explicit Touches(const Mdp& mdp) : Touches(mdp, Vector::Zero(mdp.features().kind_count())) {}
  // `unfamiliar` is by kind. If the robot starts on unfamiliar or keep-out ground, one touch of any
  // other hazard counts for more than staying where it is for the whole episode.
  Touches(const Mdp& mdp, const RewardModel& model, const std::vector<uint8_t>& unfamiliar);

  bool empty() const { return touches_.values.empty(); }
  double Expected(const Occupancy& occupancy) const;

  // The best policy for `reward` minus `penalty` per touch. Its value includes the penalties.
  absl::StatusOr<Optimum> Solve(const RewardTable& reward, double penalty,
                                const Context& context) const;

  // Calls `attempt` with ever larger penalties, until the occupancy that it returns is within the
  // tolerance of the fewest touches. The first penalty is the horizon times the range of the step
  // rewards, which `lowest` and `highest` bound.
  absl::Status RaisePenalty(const RewardTable& lowest, const RewardTable& highest,
                            absl::FunctionRef<absl::StatusOr<const Occupancy*>(double)> attempt,
                            const Context& context) const;

  // By state and action: 1 for those that are ruled out, so that every policy which takes only the
  // others is within the tolerance. Every state keeps an action. Empty if none is ruled out.
  absl::StatusOr<RewardTable> BarredActions(const Context& context) const;

  // For reports: every touch counts 1, wherever the robot starts.
  static Touches Plain(const Mdp& mdp, const std::vector<uint8_t>& unfamiliar);

 private:
  Touches(const Mdp& mdp, const Vector& by_kind);

  void AddCorners();
  absl::StatusOr<Optimum> Solve(const Mdp& mdp, const RewardTable& reward, IterationOptions options,
                                const Context& context) const;
  // The policy with the fewest expected touches. Its value is minus that number.
  absl::StatusOr<Optimum> Fewest(const Context& context) const;

  const Mdp& mdp_;
  double tolerance_ = Risk().touch_tolerance;
  RewardTable touches_;
  std::vector<double> final_touches_;
};

// The states, walls aside, where some action is of an unfamiliar kind.
std::vector<int32_t> UnfamiliarStates(const Mdp& mdp, const std::vector<uint8_t>& unfamiliar);

// Whether a robot at `state` is in a keep-out zone, or on unfamiliar ground whatever it does.
bool IsTrespassing(const Mdp& mdp, const std::vector<uint8_t>& unfamiliar, int state);

}  // namespace ird
