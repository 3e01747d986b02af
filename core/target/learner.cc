#include "core/target/learner.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "base/status.h"
#include "core/compute/random.h"
#include "core/mdp/checks.h"

namespace ird {
namespace {

// The most pairs of a state and a total that are followed through one step.
constexpr int kMaxBranches = 4096;

// Where an episode stands.
struct Situation {
  int step = 0;
  int state = 0;
  double collected = 0;
  bool over = false;  // The episode has taken its last step, in a terminal state.
};

struct Branch {
  Situation situation;
  double probability = 0;
};

// Rounds away a total's last bits, so that the same rewards added in another order compare equal.
double Coarsen(double total) {
  int exponent = 0;
  const double fraction = std::frexp(total, &exponent);
  return std::ldexp(std::round(std::ldexp(fraction, 40)), exponent - 40);
}

class QTable {
 public:
  QTable(const Mdp& mdp, const Quantity& quantity, double target, Learning::Method method)
      : mdp_(mdp),
        quantity_(quantity),
        target_(target),
        ordinary_(method == Learning::Method::kOrdinary),
        weights_(mdp.horizon(), 1.0) {
    for (int step = 1; step < mdp.horizon(); ++step)
      weights_[step] = mdp.discount() * weights_[step - 1];
  }

  double weight(int step) const { return weights_[step]; }

  int64_t size() const { return std::ssize(values_); }
  int64_t bytes() const {
    return sizeof(double) * values_.capacity() +
           sizeof(decltype(rows_)::value_type) * rows_.capacity();
  }

  Situation After(const Situation& at, int action, int next_state) const {
    return {at.step + 1, next_state, at.collected + Gain(at, action), mdp_.is_terminal(at.state)};
  }

  bool IsLastStep(const Situation& at) const {
    return at.step + 1 >= mdp_.horizon() || mdp_.is_terminal(at.state);
  }

  // Sets `actions` to the allowed actions that tie for best.
  void Greedy(const Situation& at, std::vector<int>& actions) const {
    const double* row = Find(at);
    double best = -std::numeric_limits<double>::infinity();
    for (int action = 0; action < mdp_.action_count(); ++action) {
      if (quantity_.IsBarred(at.state, action)) continue;
      const double value = Value(at, row, action);
      const double appeal = ordinary_ ? value : -std::abs(at.collected + value - target_);
      if (appeal > best) actions.clear();
      if (appeal >= best) actions.push_back(action);
      best = std::max(best, appeal);
    }
  }

  int AnyAction(int state, Random& random) const {
    while (true) {
      const int action = random.Below(mdp_.action_count());
      if (!quantity_.IsBarred(state, action)) return action;
    }
  }

  // Moves Q(at, action) towards this step's reward plus Q(next, next_action).
  void Update(const Situation& at, int action, const Situation& next, int next_action,
              double rate) {
    const double sample = Own(at, action) + Value(next, Find(next), next_action);
    const auto [entry, is_new] = rows_.try_emplace(KeyOf(at), values_.size());
    for (int a = 0; is_new && a < mdp_.action_count(); ++a) values_.push_back(Own(at, a));
    double& value = values_[entry->second + action];
    value += rate * (sample - value);
  }

 private:
  using Key = std::tuple<int, int, double>;

  // A reward for the final total is Markov only if the total so far is part of the state.
  Key KeyOf(const Situation& at) const {
    return {at.step, at.state, ordinary_ ? Coarsen(at.collected) : 0};
  }

  const double* Find(const Situation& at) const {
    const auto entry = rows_.find(KeyOf(at));
    return entry == rows_.end() ? nullptr : &values_[entry->second];
  }

  double Gain(const Situation& at, int action) const {
    return weights_[at.step] * mdp_.length(at.state, action) *
           quantity_.reward.at(at.state, action);
  }

  // The learner's reward for this step alone. Q starts there, which is exact for the last step.
  double Own(const Situation& at, int action) const {
    if (!ordinary_) return Gain(at, action);
    if (!IsLastStep(at)) return 0;
    return -std::abs(at.collected + Gain(at, action) - target_);
  }

  double Value(const Situation& at, const double* row, int action) const {
    return row != nullptr ? row[action] : Own(at, action);
  }

  const Mdp& mdp_;
  const Quantity& quantity_;
  double target_;
  bool ordinary_;
  std::vector<double> weights_;            // By step: the discount so far.
  absl::flat_hash_map<Key, size_t> rows_;  // Where a situation's values begin.
  std::vector<double> values_;
};

int DrawNextState(const Mdp& mdp, int state, int action, Random& random) {
  double left = random.Uniform();
  int drawn = state;
  mdp.ForEachOutcome(state, action, [&](int next, double chance) {
    if (left >= 0) drawn = next;
    left -= chance;
  });
  return drawn;
}

absl::Status Train(const Mdp& mdp, const Learning& learning, QTable& table,
                   const Context& context) {
  Random random(learning.seed, "learning");
  std::vector<double> start_ends;  // The initial distribution, accumulated.
  for (const Outcome& start : mdp.initial()) {
    start_ends.push_back(start.probability + (start_ends.empty() ? 0 : start_ends.back()));
  }
  std::vector<int> best;
  const auto greedy = [&](const Situation& at) {
    table.Greedy(at, best);
    return best.size() == 1 ? best[0] : best[random.Below(std::ssize(best))];
  };

  int64_t steps = 0, size_with_room = 1 << 12;
  for (int episode = 0; episode < learning.episode_count; ++episode) {
    if (episode % 1024 == 0) IRD_RETURN_IF_ERROR(context.Check());
    const auto start = std::upper_bound(start_ends.begin(), start_ends.end() - 1, random.Uniform());
    Situation at = {.state = mdp.initial()[start - start_ends.begin()].state};
    for (int preferred = greedy(at); !table.IsLastStep(at);) {
      if (++steps % 1024 == 0) IRD_RETURN_IF_ERROR(context.Check());
      const bool explores = random.Uniform() < learning.exploration;
      const int action = explores ? table.AnyAction(at.state, random) : preferred;
      const Situation next = table.After(at, action, DrawNextState(mdp, at.state, action, random));
      preferred = greedy(next);
      table.Update(at, action, next, preferred, learning.learning_rate);
      at = next;
      // Ask for memory each time the table doubles, as its arrays do.
      if (table.size() >= 2 * size_with_room) {
        size_with_room = table.size();
        IRD_RETURN_IF_ERROR(context.MakeRoom(2 * table.bytes()));
      }
      if (table.size() > kMaxQValues) {
        return Invalid("learning.episode_count", "after ", episode, " episodes the learner holds ",
                       kMaxQValues, " values, which is the most; ask for fewer, or plan exactly");
      }
    }
  }
  return absl::OkStatus();
}

// Systematic resampling down to kMaxBranches, which leaves every expectation unbiased.
std::vector<Branch> Thin(const std::vector<Branch>& branches, Random& random) {
  std::vector<Branch> kept;
  double passed = random.Uniform();
  for (const Branch& branch : branches) {
    passed += branch.probability * kMaxBranches;
    const double picks = std::floor(passed);
    passed -= picks;
    if (picks > 0) kept.push_back({branch.situation, picks / kMaxBranches});
  }
  return kept;
}

// Takes one greedy step from every branch, and adds it to `visits`. Merges the branches that reach
// the same state with the same total.
absl::StatusOr<std::vector<Branch>> Advance(const Mdp& mdp, const QTable& table,
                                            const std::vector<Branch>& branches,
                                            std::vector<StateAction>& visits,
                                            const Context& context) {
  constexpr int64_t kBytesPerBranch = 128;  // In the list and in its index, as both grow.
  size_t room = kMaxBranches;
  std::vector<Branch> next;
  absl::flat_hash_map<std::tuple<int, double, bool>, size_t> places;
  const auto add = [&](const Situation& after, double probability) {
    const auto [place, is_new] =
        places.try_emplace({after.state, Coarsen(after.collected), after.over}, next.size());
    if (is_new) next.push_back({after});
    next[place->second].probability += probability;
  };
  std::vector<int> best;
  for (const auto& [at, probability] : branches) {
    if (next.size() > room) {
      IRD_RETURN_IF_ERROR(context.MakeRoom(kBytesPerBranch * next.size()));
      room = 2 * next.size();
    }
    if (at.over) {
      add(at, probability);
      continue;
    }
    table.Greedy(at, best);
    const double share = probability / static_cast<double>(best.size());
    for (const int action : best) {
      StateAction& visit = visits[static_cast<size_t>(at.state) * mdp.action_count() + action];
      visit = {at.state, action, visit.count + share, visit.weight + share * table.weight(at.step)};
      if (mdp.is_terminal(at.state)) add(table.After(at, action, at.state), share);
      mdp.ForEachOutcome(at.state, action, [&, &at = at](int state, double chance) {
        add(table.After(at, action, state), share * chance);
      });
    }
  }
  return next;
}

absl::StatusOr<Outcomes> Evaluate(const Mdp& mdp, const QTable& table, int64_t seed,
                                  const Context& context) {
  Random random(seed, "evaluation");
  Outcomes outcomes;
  std::vector<StateAction> visits(static_cast<size_t>(mdp.state_count()) * mdp.action_count());
  std::vector<Branch> branches;
  for (const Outcome& start : mdp.initial()) {
    branches.push_back({{.state = start.state}, start.probability});
  }
  for (int step = 0; step < mdp.horizon(); ++step) {
    IRD_RETURN_IF_ERROR(context.Check());
    if (branches.size() > kMaxBranches) {
      branches = Thin(branches, random);
      outcomes.sampled = true;
    }
    IRD_ASSIGN_OR_RETURN(branches, Advance(mdp, table, branches, visits, context));
  }

  std::vector<double> finals(mdp.state_count());
  const double origin = branches.front().situation.collected;
  double mean = 0;
  for (const auto& [at, probability] : branches) {
    finals[at.state] += probability;
    mean += probability * (at.collected - origin);
  }
  double variance = 0;
  for (const auto& [at, probability] : branches) {
    variance += probability * std::pow(at.collected - origin - mean, 2);
  }
  outcomes.occupancy = ListOccupancy(
      mdp,
      [&](int state, int action) {
        return visits[static_cast<size_t>(state) * mdp.action_count() + action];
      },
      [&](int state) { return finals[state]; });
  outcomes.occupancy.total_stddev = std::sqrt(variance);
  return outcomes;
}

}  // namespace

absl::Status Learning::Check(const Mdp& mdp) const {
  IRD_RETURN_IF_ERROR(
      CheckRange(episode_count, 1, kMaxLearningSteps / mdp.horizon(), "episode_count"));
  IRD_RETURN_IF_ERROR(CheckPositive(learning_rate, "learning_rate"));
  IRD_RETURN_IF_ERROR(CheckFraction(learning_rate, "learning_rate"));
  return CheckFraction(exploration, "exploration");
}

absl::StatusOr<Outcomes> Learn(const Mdp& mdp, const Quantity& quantity, double target,
                               const Learning& learning, const Context& context) {
  QTable table(mdp, quantity, target, learning.method);
  IRD_RETURN_IF_ERROR(Train(mdp, learning, table, context));
  return Evaluate(mdp, table, learning.seed, context);
}

}  // namespace ird
