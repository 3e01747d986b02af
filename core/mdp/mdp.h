// A Markov decision process with features and no rewards.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/mdp/features.h"
#include "core/mdp/site.h"

namespace ird {

struct Outcome {
  int32_t state = 0;
  double probability = 0;
};

// Compressed rows, one per state and action. No probability is 0 and no next state is repeated.
struct SparseTransitions {
  std::vector<uint32_t> row_starts;
  std::vector<int32_t> next_states;
  std::vector<double> probabilities;
};

// Immutable and always valid: it has a start and a horizon. Copies share the large arrays. To make
// one from user input, see core/mdp/build.h.
class Mdp {
 public:
  // `flags` is empty, or has Grid::kGoal and Grid::kTerminal by state. No transition may leave a
  // state that has either.
  Mdp(SparseTransitions transitions, int action_count, std::vector<Outcome> initial,
      FeatureTable features, int horizon, std::vector<uint8_t> flags = {});
  Mdp(std::shared_ptr<const Site> site, int start, int horizon);

  // Copies with another start and horizon, horizon, discount or site.
  Mdp From(int start, int horizon) const;
  Mdp WithHorizon(int horizon) const;
  Mdp Discounted(double discount) const;
  Mdp On(Site site) const;

  int state_count() const { return state_count_; }
  int action_count() const { return static_cast<int>(lengths_.size()); }
  int horizon() const { return horizon_; }
  // Step t counts discount^t times. Touches of the fence and probabilities are not discounted.
  double discount() const { return discount_; }
  const FeatureTable& features() const { return *features_; }
  const std::vector<Outcome>& initial() const { return initial_; }  // Only possible starts.
  int likeliest_start() const;
  const std::vector<double>& lengths() const { return lengths_; }  // Of each action.
  double length(int state, int action) const { return is_terminal(state) ? 1 : lengths_[action]; }

  // Every action stays on a goal. A step in a terminal state is the episode's last.
  bool is_goal(int state) const { return (flags_[state] & Grid::kGoal) != 0; }
  bool is_terminal(int state) const { return (flags_[state] & Grid::kTerminal) != 0; }
  bool has_goal() const { return ends_->has_goal; }
  const std::vector<int32_t>& terminals() const { return ends_->terminals; }

  // On a grid, sparse() is null. On a tabular MDP, the other three are.
  const Site* site() const { return site_.get(); }
  const std::shared_ptr<const Site>& shared_site() const { return site_; }
  const Grid* grid() const { return site_ != nullptr ? &site_->grid : nullptr; }
  const SparseTransitions* sparse() const { return sparse_.get(); }

  bool is_deterministic() const;
  int64_t transition_count() const;
  // The size of an array with a double for each state and action.
  int64_t table_bytes() const { return sizeof(double) * state_count_ * lengths_.size(); }

  // Calls visit(next_state, probability) for each outcome. On a grid, a next state may come more
  // than once. A terminal state has no outcomes.
  template <typename Visit>
  void ForEachOutcome(int state, int action, const Visit& visit) const {
    if (is_terminal(state)) return;
    if (const Grid* cells = grid()) {
      cells->ForEachMove(action,
                         [&](int move, double chance) { visit(cells->Land(state, move), chance); });
      return;
    }
    const SparseTransitions& rows = *sparse();
    const size_t row = static_cast<size_t>(state) * lengths_.size() + action;
    for (uint32_t i = rows.row_starts[row]; i < rows.row_starts[row + 1]; ++i) {
      visit(rows.next_states[i], rows.probabilities[i]);
    }
  }

 private:
  struct Ends {
    std::vector<uint8_t> flags;  // Empty on a grid, which has its own.
    std::vector<int32_t> terminals;
    bool has_goal = false;
  };

  void FindEnds(std::vector<uint8_t> flags);

  std::shared_ptr<const Site> site_;
  std::shared_ptr<const SparseTransitions> sparse_;
  std::shared_ptr<const FeatureTable> features_;
  std::vector<double> lengths_;
  std::vector<Outcome> initial_;
  int state_count_;
  int horizon_;
  double discount_ = 1;
  std::shared_ptr<const Ends> ends_;
  const uint8_t* flags_ = nullptr;  // By state.
};

// The states in the order in which an episode can first reach them.
struct Reach {
  std::vector<int32_t> states;
  std::vector<int32_t> ends;  // The first ends[k] of them are within k moves of a start.

  int Within(int moves) const { return ends[std::min<size_t>(moves, ends.size() - 1)]; }
};

Reach FindReach(const Mdp& mdp, int most_moves);

bool CanReachGoal(const Mdp& mdp, int most_moves);

// A reward as people give it: weights, or a value per state or per state and action.
using LiteralReward = std::variant<NamedValues, std::vector<double>>;

// Refusals name the field `weights.values` or `table.values`. A weight on a layer that lacks data
// is refused, since a literal reward has no way to say that such a cell is unknown.
absl::StatusOr<Vector> AlignWeights(const FeatureTable& features, const NamedValues& weights);
absl::StatusOr<RewardTable> TabulateReward(const Mdp& mdp, const LiteralReward& reward);

}  // namespace ird
