#include "core/target/outcomes.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/status.h"
#include "core/compute/pacer.h"

namespace ird {
namespace {

// Less probability than this changes no result, and following it ends in slow subnormal numbers.
constexpr double kNegligible = 1e-30;

// The episodes that are in one state: their probability, and that times how far their total so far
// is above the mean. Measuring from the mean keeps large totals from swamping a small variance.
struct Crowd {
  double mass = 0;
  double lead = 0;
};

}  // namespace

absl::StatusOr<Outcomes> Follow(const Mdp& mdp, const Policy& policy, const RewardTable& reward,
                                const Context& context) {
  const int actions = mdp.action_count();
  std::vector<double> visits(static_cast<size_t>(mdp.state_count()) * actions);
  std::vector<double> rows;  // The policy, for the occupied states.
  std::vector<Crowd> now(mdp.state_count());
  std::vector<Crowd> next(mdp.state_count());
  std::vector<int32_t> occupied;
  std::vector<int32_t> reached;
  for (const Outcome& start : mdp.initial()) {
    now[start.state].mass = start.probability;
    occupied.push_back(start.state);
  }

  Pacer pacer;
  double variance = 0;
  double gross = 0;  // Of the terms of `variance`, which may cancel.
  for (int step = 0; step < mdp.horizon(); ++step) {
    rows.resize(occupied.size() * actions);
    IRD_RETURN_IF_ERROR(pacer.Check(context, std::ssize(rows)));
    policy.ProbabilitiesOfAll(step, occupied, absl::MakeSpan(rows));
    // This step's mean reward is known only afterwards, so one of its rewards stands in for it.
    const double origin = reward.at(occupied.front(), 0);
    double mean = 0;
    double square = 0;
    double cross = 0;
    for (size_t i = 0; i < occupied.size(); ++i) {
      const int state = occupied[i];
      const Crowd crowd = std::exchange(now[state], {});
      const double* probabilities = &rows[i * actions];
      for (int action = 0; action < actions; ++action) {
        const double mass = crowd.mass * probabilities[action];
        if (mass < kNegligible) continue;
        const double gain = mdp.lengths()[action] * reward.at(state, action) - origin;
        const double lead = crowd.lead * probabilities[action];
        visits[static_cast<size_t>(state) * actions + action] += mass;
        mean += mass * gain;
        square += mass * gain * gain;
        cross += lead * gain;
        mdp.ForEachOutcome(state, action, [&](int to, double chance) {
          if (next[to].mass == 0 && chance * mass > 0) reached.push_back(to);
          next[to].mass += chance * mass;
          next[to].lead += chance * (lead + mass * gain);
        });
      }
    }
    variance += square - mean * mean + 2 * cross;
    gross += square;
    for (const int state : reached) next[state].lead -= next[state].mass * mean;
    // The likeliest state goes first, so that the next origin is a typical reward.
    std::iter_swap(reached.begin(), std::ranges::max_element(
                                        reached, {}, [&](int state) { return next[state].mass; }));
    now.swap(next);
    occupied.swap(reached);
    reached.clear();
  }

  std::vector<double> finals(mdp.state_count());
  for (const int state : occupied) finals[state] = now[state].mass;
  return Outcomes{ListOccupancy(visits, finals),
                  variance > 1e-14 * gross ? std::sqrt(variance) : 0};
}

Occupancy ListOccupancy(const std::vector<double>& visits, const std::vector<double>& finals) {
  const int actions = static_cast<int>(visits.size() / finals.size());
  Occupancy occupancy;
  for (int state = 0; state < std::ssize(finals); ++state) {
    for (int action = 0; action < actions; ++action) {
      const double count = visits[static_cast<size_t>(state) * actions + action];
      if (count > 0) occupancy.visits.push_back({state, action, count});
    }
    if (finals[state] > 0) occupancy.final_states.push_back({state, finals[state]});
  }
  return occupancy;
}

}  // namespace ird
