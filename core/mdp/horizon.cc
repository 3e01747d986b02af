#include "core/mdp/horizon.h"

#include <algorithm>
#include <cmath>

#include "base/status.h"
#include "core/mdp/checks.h"
#include "core/mdp/limits.h"
#include "core/mdp/value_iteration.h"

namespace ird {
namespace {

constexpr int64_t kStepsPerMove = 8;  // Room for detours and slips.
// A discounted episode is cut off where a step's weight falls to this.
constexpr double kLeastWeight = 1e-8;
// The horizon doubles while that raises the chance of arriving by at least this.
constexpr double kLeastGain = 1e-6;
constexpr int64_t kLeastStochasticHorizon = 100;
constexpr int64_t kMostWork = 1'000'000'000;  // In transitions times steps.

// The best chance of reaching a goal or, in a world with no goal, a terminal state.
absl::StatusOr<double> BestChanceOfArriving(const Mdp& mdp, const Context& context) {
  RewardTable on_ending{.values = std::vector<double>(mdp.state_count())};
  std::vector<double> on_staying(mdp.state_count());
  for (int state = 0; state < mdp.state_count(); ++state) {
    on_staying[state] = (mdp.has_goal() ? mdp.is_goal(state) : mdp.is_terminal(state)) ? 1 : 0;
    if (mdp.is_terminal(state)) on_ending.values[state] = on_staying[state];
  }
  return OptimalValue(mdp, on_ending, context, {.final_values = on_staying, .settle = true});
}

}  // namespace

absl::Status CheckDuration(int horizon, double discount) {
  IRD_RETURN_IF_ERROR(CheckRange(horizon, 0, kMaxHorizon, "horizon"));
  IRD_RETURN_IF_ERROR(CheckPositive(discount, "discount"));
  return CheckFraction(discount, "discount");
}

absl::StatusOr<Mdp> WithDefaultHorizon(Mdp mdp, const Context& context) {
  if (mdp.horizon() > 0) return mdp;
  IRD_RETURN_IF_ERROR(context.MakeRoom(9 * int64_t{mdp.state_count()}));
  const bool has_ends = mdp.has_goal() || !mdp.terminals().empty();
  int64_t horizon =
      has_ends ? kStepsPerMove * (std::ssize(FindReach(mdp, kMaxStates).ends) - 1) : 0;
  if (mdp.discount() < 1) {
    const double steps = std::ceil(std::log(kLeastWeight) / std::log(mdp.discount()));
    horizon = std::max<int64_t>(horizon, std::min<double>(steps, kMaxHorizon));
  } else if (!mdp.is_deterministic() && (mdp.grid() == nullptr || !mdp.terminals().empty())) {
    horizon = std::max(horizon, kLeastStochasticHorizon);
    double chance = -1;
    for (int64_t longer = horizon;
         longer <= kMaxHorizon && longer * mdp.transition_count() <= kMostWork; longer *= 2) {
      IRD_ASSIGN_OR_RETURN(const double better,
                           BestChanceOfArriving(mdp.WithHorizon(longer), context));
      if (better - std::exchange(chance, better) < kLeastGain) break;
      horizon = longer;
    }
  }
  return mdp.WithHorizon(std::clamp<int64_t>(horizon, 1, kMaxHorizon));
}

}  // namespace ird
