#include "core/planning/flow.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/compute/denormals.h"

namespace ird {

Flow::Flow(const Mdp& mdp, const Policy& policy)
    : mdp_(mdp),
      policy_(policy),
      deterministic_(dynamic_cast<const DeterministicPolicy*>(&policy)),
      mass_(mdp.state_count(), mdp.grid() != nullptr ? mdp.grid()->width() + 1 : 0),
      next_mass_(mass_),
      visits_(Matrix::Zero(mdp.action_count(), DeterministicPolicy::Pad(mdp.state_count()))),
      landings_(mdp.state_count() + 1) {
  for (const Outcome& start : mdp.initial()) {
    states_.push_back(start.state);
    mass_[start.state] = start.probability;
  }
}

void Flow::Advance(int step) {
  constexpr int kStencilSpeedup = 16;
  if (!stencil_ && deterministic_ != nullptr && mdp_.grid() != nullptr &&
      std::ssize(states_) > mdp_.state_count() / kStencilSpeedup) {
    stencil_.emplace(*mdp_.grid());
    states_.resize(mdp_.state_count());
    std::iota(states_.begin(), states_.end(), 0);
  }
  if (stencil_) {
    stencil_->Advect({deterministic_->row(step), mass_.data(), next_mass_.data(), visits_.data()},
                     0, stencil_->size());
  } else {
    Scatter(step);
  }
  std::swap(mass_, next_mass_);
}

void Flow::Scatter(int step) {
  const FlushDenormals flush;
  const int actions = mdp_.action_count();
  size_t found = 0;
  const auto take = [&](int state, int action, double flow) {
    visits_(action, state) += flow;
    mdp_.ForEachOutcome(state, action, [&](int next, double chance) {
      const double before = next_mass_[next];
      next_mass_[next] = before + flow * chance;
      landings_[found] = next;  // Always written, and only counted if new: no branch.
      found += static_cast<size_t>(before == 0) & static_cast<size_t>(next_mass_[next] > 0);
    });
  };
  if (deterministic_ != nullptr) {
    for (const int state : states_) {
      take(state, deterministic_->action(step, state), std::exchange(mass_[state], 0));
    }
  } else {
    probabilities_.resize(states_.size() * actions);
    policy_.ProbabilitiesOfAll(step, states_, absl::MakeSpan(probabilities_));
    const double* probability = probabilities_.data();
    for (const int state : states_) {
      const double mass = std::exchange(mass_[state], 0);
      for (int action = 0; action < actions; ++action) take(state, action, mass * *probability++);
    }
  }
  states_.assign(landings_.begin(), landings_.begin() + found);
}

}  // namespace ird
