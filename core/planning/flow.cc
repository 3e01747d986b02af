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
      mass_(mdp),
      next_mass_(mdp),
      visits_(Matrix::Zero(mdp.action_count(), GridStencil::PlaneSize(mdp.state_count()))),
      landings_(mdp.state_count() + 1) {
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
  if (stencil_) {
    stencil_->Advect({deterministic_->row(step), mass_.data(), next_mass_.data(), visits_.data()},
                     0, stencil_->size());
  } else if (dense_) {
    Scatter(step, [&](int next, double flow) { next_mass_[next] += flow; });
  } else {
    size_t found = 0;
    Scatter(step, [&](int next, double flow) {
      const double before = std::exchange(next_mass_[next], next_mass_[next] + flow);
      landings_[found] = next;  // Always written, and only counted if new: no branch.
      found += static_cast<size_t>(before == 0) & static_cast<size_t>(next_mass_[next] > 0);
    });
    states_.assign(landings_.begin(), landings_.begin() + found);
  }
  std::swap(mass_, next_mass_);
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
    const double* probability = probabilities_.data();
    for (const int state : states_) {
      const double mass = std::exchange(mass_[state], 0);
      for (int action = 0; action < actions; ++action) take(state, action, mass * *probability++);
    }
  }
}

}  // namespace ird
