#include "core/mdp/flow.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/compute/denormals.h"

namespace ird {

Flow::Flow(const Mdp& mdp, const Policy& policy, const RewardTable* counted)
    : mdp_(mdp),
      policy_(policy),
      deterministic_(counted == nullptr ? dynamic_cast<const DeterministicPolicy*>(&policy)
                                        : nullptr),
      repeats_until_(deterministic_ != nullptr ? deterministic_->RepeatsUntil() : 0),
      mass_(mdp),
      next_mass_(mdp),
      visits_(Matrix::Zero(mdp.action_count(), GridStencil::PlaneSize(mdp.state_count()))),
      landings_(mdp.state_count() + 1),
      counted_(counted),
      lead_(Vector::Zero(counted != nullptr ? mdp.state_count() : 0)),
      next_lead_(lead_) {
  if (discounted()) plain_visits_ = discounted_visits_ = visits_;
  for (const Outcome& start : mdp.initial()) {
    states_.push_back(start.state);
    mass_[start.state] = start.probability;
  }
}

void Flow::Advance(int step) {
  // Once the mass has spread this far, taking every state in order is the faster way.
  const bool has_stencil = deterministic_ != nullptr && mdp_.grid() != nullptr;
  if (!dense_ && std::ssize(states_) > mdp_.state_count() / (has_stencil ? 24 : 2)) {
    dense_ = true;
    states_.resize(mdp_.state_count());
    std::iota(states_.begin(), states_.end(), 0);
    if (has_stencil) live_ = {0, stencil_.emplace(*mdp_.grid()).size()};
  }
  // Advect and ScatterListed would leave mass on terminal states, so remove it here.
  if (dense_ && deterministic_ != nullptr) {
    for (const int state : mdp_.terminals())
      visits_(deterministic_->action(step, state), state) += std::exchange(mass_[state], 0);
  }
  size_t found = 0;
  if (stencil_) {
    // The most mass that can be dropped in all, even if every cell loses some at every step.
    constexpr double kMostDropped = 1e-9;
    live_ = stencil_->Advect({deterministic_->row(step), mass_.data(), next_mass_.data(),
                              visits_.data(), kMostDropped / mdp_.state_count() / mdp_.horizon()},
                             live_);
  } else if (dense_ && deterministic_ != nullptr) {
    ScatterListed(step);
  } else if (dense_) {
    Scatter(step, [&](int next, double flow) { next_mass_[next] += flow; });
  } else {
    Scatter(step, [&](int next, double flow) {
      const double before = std::exchange(next_mass_[next], next_mass_[next] + flow);
      landings_[found] = next;  // Always written, and only counted if new: no branch.
      found += static_cast<size_t>(before == 0) & static_cast<size_t>(next_mass_[next] > 0);
    });
  }
  TallyDiscounted(1, weight_);
  weight_ *= mdp_.discount();
  if (!dense_) states_.assign(landings_.begin(), landings_.begin() + found);
  std::swap(mass_, next_mass_);
}

void Flow::TallyDiscounted(double times, double weight) {
  const FlushDenormals flush;
  for (int action = 0; discounted() && action < mdp_.action_count(); ++action) {
    for (const int state : states_) {
      const double mass = std::exchange(visits_(action, state), 0);
      plain_visits_(action, state) += times * mass;
      discounted_visits_(action, state) += weight * mass;
    }
  }
}

double Flow::Movement() {
  const auto now = Vector::Map(mass_.data(), mdp_.state_count());
  const double moved = earlier_mass_.size() > 0 ? (now - earlier_mass_).lpNorm<1>() : HUGE_VAL;
  earlier_mass_ = now;
  return moved;
}

void Flow::Repeat(int step, int count) {
  for (const int state : states_)
    visits_(deterministic_->action(step, state), state) +=
        mass_[state] * (discounted() ? 1 : count);
  if (!discounted()) return;
  const double rest = std::pow(mdp_.discount(), count);
  TallyDiscounted(count, weight_ * (1 - rest) / (1 - mdp_.discount()));
  weight_ *= rest;
}

void Flow::ListMoves(int step) {
  listed_actions_.resize(mdp_.state_count());
  listed_moves_.clear();
  for (int state = 0; state < mdp_.state_count(); ++state) {
    listed_actions_[state] = deterministic_->action(step, state);
    mdp_.ForEachOutcome(state, listed_actions_[state], [&](int next, double chance) {
      listed_moves_.push_back({state, next, chance});
    });
  }
  mismatches_ = 0;
}

// A policy changes in few states from step to step, and a loop over each state's outcomes would
// mispredict its last branch. So one step's transitions are put in a flat list, which later steps
// reuse. States whose action differs are handled apart, and the list is rebuilt once there have
// been too many.
void Flow::ScatterListed(int step) {
  const FlushDenormals flush;
  if (listed_actions_.empty() || mismatches_ > 2 * mdp_.state_count()) ListMoves(step);
  const int states = mdp_.state_count();
  if (step > repeats_until_) {
    for (int state = 0; state < states; ++state) {
      const int action = deterministic_->action(step, state);
      if (action == listed_actions_[state]) continue;
      ++mismatches_;
      const double mass = std::exchange(mass_[state], 0);
      visits_(action, state) += mass;
      mdp_.ForEachOutcome(state, action,
                          [&](int next, double chance) { next_mass_[next] += mass * chance; });
    }
  }
  double *mass = mass_.data(), *next_mass = next_mass_.data();
  for (const Move& move : listed_moves_) next_mass[move.to] += mass[move.from] * move.chance;
  for (int state = 0; state < states; ++state)
    visits_(listed_actions_[state], state) += std::exchange(mass[state], 0);
}

template <typename Land>
void Flow::Scatter(int step, const Land& land) {
  const FlushDenormals flush;
  const int actions = mdp_.action_count();
  const auto take = [&](int state, int action, double flow) {
    visits_(action, state) += flow;
    mdp_.ForEachOutcome(state, action, [&](int next, double chance) { land(next, flow * chance); });
  };
  if (deterministic_ != nullptr) {
    for (const int state : states_) {
      take(state, deterministic_->action(step, state), std::exchange(mass_[state], 0));
    }
  } else {
    probabilities_.resize(states_.size() * actions);
    policy_.ProbabilitiesOfAll(step, states_, absl::MakeSpan(probabilities_));
    if (counted_ != nullptr) AddVariance();
    const double* probability = probabilities_.data();
    for (const int state : states_) {
      const double mass = std::exchange(mass_[state], 0);
      for (int action = 0; action < actions; ++action) take(state, action, mass * *probability++);
    }
  }
}

void Flow::AddVariance() {
  const auto for_each_choice = [&](const auto& visit) {
    const double* chance = probabilities_.data();
    for (const int state : states_) {
      for (int action = 0; action < mdp_.action_count(); ++action, ++chance) {
        if (mass_[state] * *chance == 0) continue;
        visit(state, action, *chance,
              weight_ * mdp_.length(state, action) * counted_->at(state, action));
      }
    }
  };
  // Rewards are measured from the first one, so that the mean of equal rewards has no rounding
  // error.
  std::optional<double> origin;
  double excess = 0;
  for_each_choice([&](int state, int /*action*/, double chance, double gain) {
    if (!origin) origin = gain;
    excess += mass_[state] * chance * (gain - *origin);
  });
  if (!origin) return;
  excess -= ended_mass_ * *origin;
  const double ended_above = -*origin - excess;
  variance_ += ended_above * (ended_mass_ * ended_above + 2 * ended_lead_);
  ended_lead_ += ended_mass_ * ended_above;
  for_each_choice([&](int state, int action, double chance, double gain) {
    const double mass = mass_[state] * chance, lead = lead_[state] * chance;
    const double above = gain - *origin - excess;
    variance_ += above * (mass * above + 2 * lead);
    if (mdp_.is_terminal(state)) {
      ended_mass_ += mass;
      ended_lead_ += lead + mass * above;
    }
    mdp_.ForEachOutcome(state, action, [&](int next, double share) {
      next_lead_[next] += share * (lead + mass * above);
    });
  });
  for (const int state : states_) lead_[state] = 0;
  lead_.swap(next_lead_);
}

}  // namespace ird
