#include "core/mdp/flow.h"

#include <algorithm>
#include <array>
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
    if (has_stencil) stencil_.emplace(*mdp_.grid());
  }
  if (dense_ && deterministic_ != nullptr) {  // These two kernels would keep the mass there.
    for (const int state : mdp_.terminals())
      visits_(deterministic_->action(step, state), state) += std::exchange(mass_[state], 0);
  }
  size_t found = 0;
  if (stencil_) {
    stencil_->Advect({deterministic_->row(step), mass_.data(), next_mass_.data(), visits_.data()},
                     0, stencil_->size());
  } else if (dense_ && deterministic_ != nullptr) {
    ScatterRows(step);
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

// A loop over each state's row would mispredict its end. So the rows of a block of states are first
// listed, a fixed stride at a time, and then scattered in one loop.
void Flow::ScatterRows(int step) {
  constexpr uint32_t kStride = 8, kCapacity = 1024;
  const FlushDenormals flush;
  const SparseTransitions& rows = *mdp_.sparse();
  std::array<uint32_t, kCapacity + kStride> entries;
  std::array<int32_t, kCapacity + kStride> sources;
  uint32_t listed = 0;
  const auto scatter = [&] {
    for (uint32_t i = 0; i < listed; ++i) {
      next_mass_[rows.next_states[entries[i]]] +=
          mass_[sources[i]] * rows.probabilities[entries[i]];
    }
    listed = 0;
  };
  for (int state = 0; state < mdp_.state_count(); ++state) {
    const int action = deterministic_->action(step, state);
    visits_(action, state) += mass_[state];
    const size_t row = static_cast<size_t>(state) * mdp_.action_count() + action;
    const uint32_t end = rows.row_starts[row + 1];
    for (uint32_t first = rows.row_starts[row]; first < end; first += kStride) {
      for (size_t i = 0; i < kStride; ++i) {
        entries[listed + i] = first + i;
        sources[listed + i] = state;
      }
      listed += std::min(kStride, end - first);
      if (listed > kCapacity) scatter();
    }
  }
  scatter();
  std::fill_n(mass_.data(), mdp_.state_count(), 0.0);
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
  // Measured from one of the rewards, so that equal ones have a mean with no rounding.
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
