#include "core/mdp/occupancy.h"

#include <algorithm>
#include <cmath>

#include "absl/container/inlined_vector.h"
#include "base/status.h"
#include "core/compute/pacer.h"
#include "core/mdp/flow.h"

namespace ird {

int LikeliestOutcome(const Mdp& mdp, int state, int action) {
  if (mdp.is_terminal(state)) return state;
  absl::InlinedVector<Outcome, 4> outcomes;
  mdp.ForEachOutcome(state, action, [&](int next, double chance) {
    // Only on a grid can two moves land on one state, and there are at most three.
    const auto same =
        mdp.grid() != nullptr ? std::ranges::find(outcomes, next, &Outcome::state) : outcomes.end();
    (same != outcomes.end() ? *same : outcomes.emplace_back(Outcome{next})).probability += chance;
  });
  return std::ranges::max_element(outcomes, {}, &Outcome::probability)->state;
}

Occupancy OccupancyOf(const Mdp& mdp, const Path& path) {
  Occupancy occupancy;
  double weight = 1;
  for (size_t step = 0; step < path.states.size(); ++step, weight *= mdp.discount()) {
    occupancy.visits.push_back({path.states[step], path.actions[step], 1, weight});
  }
  occupancy.final_states = {{LikeliestOutcome(mdp, path.states.back(), path.actions.back()), 1}};
  return occupancy;
}

double Occupancy::Total(const Mdp& mdp, const RewardTable& reward) const {
  double total = 0;
  for (const auto& [state, action, count, weight] : visits) {
    total += weight * mdp.length(state, action) * reward.at(state, action);
  }
  return total;
}

Vector Occupancy::KindLengths(const Mdp& mdp) const {
  Vector lengths = Vector::Zero(mdp.features().kind_count());
  for (const auto& [state, action, count, weight] : visits) {
    lengths[mdp.features().kind(state, action)] += weight * mdp.length(state, action);
  }
  return lengths;
}

Vector Occupancy::FeatureTotals(const Mdp& mdp) const {
  return mdp.features().rows().transpose() * KindLengths(mdp);
}

absl::StatusOr<Occupancy> ComputeOccupancy(const Mdp& mdp, const Policy& policy,
                                           const Context& context, const OccupyOptions& options) {
  const auto* fixed = dynamic_cast<const DeterministicPolicy*>(&policy);
  if (mdp.is_deterministic() && mdp.initial().size() == 1 && fixed != nullptr) {
    return OccupancyOf(mdp, LikeliestPath(mdp, policy, options.first_step));
  }
  IRD_RETURN_IF_ERROR(context.MakeRoom(Flow::Bytes(mdp)));
  Flow flow(mdp, policy, options.counted);
  Pacer pacer;
  const int repeats_until = flow.repeats_until();
  for (int step = options.first_step; step < mdp.horizon(); ++step) {
    // While the actions repeat, no step moves more mass than the one before. So once movement ×
    // steps left is below this tolerance, those steps can be taken at once. Movement is measured
    // over one step in 16.
    constexpr double kTolerance = 1e-7;
    if (const int left = repeats_until - step; left > 0 && step % 16 < 2) {
      if (flow.Movement() * left < kTolerance && step % 16 == 1 && step > options.first_step)
        flow.Repeat(std::exchange(step, repeats_until), left);
    }
    flow.Advance(step);
    IRD_RETURN_IF_ERROR(pacer.Check(context, std::ssize(flow.states()) * mdp.action_count()));
  }
  Occupancy occupancy = ListOccupancy(
      mdp,
      [&](int state, int action) {
        return StateAction{state, action, flow.visits(state, action),
                           flow.discounted_visits(state, action)};
      },
      [&](int state) {
        double mass = flow.mass(state);
        for (int action = 0; mdp.is_terminal(state) && action < mdp.action_count(); ++action)
          mass += flow.visits(state, action);
        return mass;
      });
  occupancy.total_stddev = std::sqrt(std::max(flow.variance(), 0.0));
  return occupancy;
}

Path LikeliestPath(const Mdp& mdp, const Policy& policy, int first_step) {
  Path path;
  std::vector<double> probabilities(mdp.action_count());
  int state = mdp.likeliest_start();
  for (int step = first_step; step < mdp.horizon(); ++step) {
    policy.Probabilities(step, state, absl::MakeSpan(probabilities));
    const int action = std::ranges::max_element(probabilities) - probabilities.begin();
    path.states.push_back(state);
    path.actions.push_back(action);
    if (mdp.is_terminal(state)) break;
    state = LikeliestOutcome(mdp, state, action);
  }
  return path;
}

}  // namespace ird
