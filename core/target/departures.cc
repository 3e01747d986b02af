// The fewest departures are a convex, piecewise linear function of the total, with a deterministic
// policy at each corner. Two corners on either side of the target give a chord of slope λ. Value
// iteration on λ × reward − [departs] finds the corner farthest below that chord, which replaces
// one of the two. When none lies below, their mixture is the answer.
#include "core/target/departures.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/status.h"
#include "core/mdp/mixture.h"
#include "core/mdp/occupancy.h"
#include "core/mdp/value_iteration.h"

namespace ird {
namespace {

// The share of the departures by which the answer may exceed the fewest.
constexpr double kTolerance = 1e-9;

struct Corner {
  std::shared_ptr<const DeterministicPolicy> policy;
  double total = 0;
  double departures = 0;
};

class Frontier {
 public:
  Frontier(const Mdp& mdp, const Quantity& quantity, int default_action, const Context& context)
      : mdp_(mdp), quantity_(quantity), default_action_(default_action), context_(context) {
    departures_.values.reserve(static_cast<size_t>(mdp.state_count()) * departures_.stride);
    for (int state = 0; state < mdp.state_count(); ++state) {
      for (int action = 0; action < mdp.action_count(); ++action) {
        departures_.values.push_back(action == default_action ? 0 : 1 / mdp.length(state, action));
      }
    }
  }

  absl::StatusOr<Optimum> BestAt(double lambda) const {
    return ValueIteration(mdp_, quantity_.Scaled(lambda), context_, {.costs = &departures_});
  }

  absl::StatusOr<Corner> Measure(const Optimum& optimum) const {
    IRD_ASSIGN_OR_RETURN(const Occupancy occupancy,
                         ComputeOccupancy(mdp_, *optimum.policy, context_));
    Corner corner = {optimum.policy, occupancy.Total(mdp_, quantity_.reward)};
    for (const StateAction& visit : occupancy.visits) {
      if (visit.action != default_action_) corner.departures += visit.count;
    }
    return corner;
  }

 private:
  const Mdp& mdp_;
  const Quantity& quantity_;
  int default_action_;
  const Context& context_;
  RewardTable departures_ = {.stride = mdp_.action_count()};
};

}  // namespace

absl::StatusOr<std::shared_ptr<const Policy>> FewestDepartures(const Mdp& mdp,
                                                               const Quantity& quantity,
                                                               const TotalRange& range,
                                                               double target, int default_action,
                                                               const Context& context) {
  const Frontier frontier(mdp, quantity, default_action, context);
  const double rounding = range.Rounding(target);
  IRD_ASSIGN_OR_RETURN(const Optimum idle, frontier.BestAt(0));
  IRD_ASSIGN_OR_RETURN(Corner short_of, frontier.Measure(idle));
  if (std::abs(target - short_of.total) <= rounding) return short_of.policy;

  const double direction = target > short_of.total ? 1 : -1;
  IRD_ASSIGN_OR_RETURN(Corner past,
                       frontier.Measure(direction > 0 ? range.highest() : range.lowest()));
  while (direction * (past.total - short_of.total) > rounding) {
    const double lambda = (past.departures - short_of.departures) / (past.total - short_of.total);
    const double chord = lambda * short_of.total - short_of.departures +
                         kTolerance * past.departures + std::abs(lambda) * rounding;
    IRD_ASSIGN_OR_RETURN(const Optimum optimum, frontier.BestAt(lambda));
    if (optimum.value <= chord) break;
    IRD_ASSIGN_OR_RETURN(Corner corner, frontier.Measure(optimum));
    if (lambda * corner.total - corner.departures <= chord) break;  // The gain was rounding.
    if (std::abs(corner.total - target) <= rounding) return corner.policy;
    (direction * (corner.total - target) > 0 ? past : short_of) = std::move(corner);
  }

  if (direction * (past.total - target) <= rounding) return past.policy;
  const double share = (target - short_of.total) / (past.total - short_of.total);
  return Mix(mdp, {{short_of.policy, 1 - share}, {past.policy, share}}, context);
}

}  // namespace ird
