#include "core/mdp/sparse_backup.h"

#include <algorithm>
#include <numeric>

namespace ird {

SparseBackup::SparseBackup(const Mdp& mdp, const RewardTable& reward) : mdp_(mdp) {
  const SparseTransitions& transitions = *mdp.sparse();
  const size_t actions = mdp.action_count(), size = transitions.row_starts.size() - 1;
  rows_.reserve(size);
  next_states_.reserve(transitions.next_states.size());
  probabilities_.reserve(transitions.next_states.size());
  std::vector<uint32_t> places;
  for (size_t first = 0; first < size; first += kBlock * actions) {
    const uint32_t* starts = &transitions.row_starts[first];
    const auto length = [&](uint32_t place) { return starts[place + 1] - starts[place]; };
    places.resize(std::min(kBlock * actions, size - first));
    std::iota(places.begin(), places.end(), 0);
    std::ranges::stable_sort(places, {}, length);
    first_runs_.push_back(runs_.size());
    for (const uint32_t place : places) {
      if (place == places[0] || runs_.back().length != length(place))
        runs_.push_back({length(place), 0});
      ++runs_.back().rows;
      const int state = static_cast<int>((first + place) / actions), action = place % actions;
      rows_.push_back({mdp.lengths()[action] * reward.at(state, action), place});
      for (uint32_t i = starts[place]; i < starts[place + 1]; ++i) {
        next_states_.push_back(transitions.next_states[i]);
        probabilities_.push_back(transitions.probabilities[i]);
      }
    }
  }
  first_runs_.push_back(runs_.size());
}

void SparseBackup::WeighActions(size_t block, const double* later, double* q) const {
  const size_t first_row = block * kBlock * mdp_.action_count();
  const Row* row = &rows_[first_row];
  const int32_t* next = &next_states_[mdp_.sparse()->row_starts[first_row]];
  const double* chance = &probabilities_[mdp_.sparse()->row_starts[first_row]];
  for (uint32_t run = first_runs_[block]; run < first_runs_[block + 1]; ++run) {
    const auto [length, rows] = runs_[run];
    for (const Row* end = row + rows; row != end; ++row, next += length, chance += length) {
      double sum = row->reward + chance[0] * later[next[0]];
      for (uint32_t i = 1; i < length; ++i) sum += chance[i] * later[next[i]];
      q[row->place] = sum;
    }
  }
}

void SparseBackup::BackUp(const double* later, double* values, DeterministicPolicy& policy,
                          int step, size_t begin, size_t end) const {
  const size_t states = mdp_.state_count();
  const int actions = mdp_.action_count();
  Vector q(std::min(kBlock, states) * actions);
  for (size_t first = begin; first < end; first += kBlock) {
    WeighActions(first / kBlock, later, q.data());
    const double* options = q.data();
    for (size_t state = first; state < std::min(first + kBlock, states);
         ++state, options += actions) {
      double best = options[0];
      int best_action = 0;
      for (int action = 1; action < actions; ++action) {
        // In arithmetic, or the compiler makes it a branch that no predictor can learn.
        best_action += static_cast<int>(options[action] > best) * (action - best_action);
        best = std::max(best, options[action]);
      }
      values[state] = best;
      policy.Set(step, static_cast<int>(state), best_action);
    }
  }
}

}  // namespace ird
