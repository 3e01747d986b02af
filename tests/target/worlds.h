// Small tabular worlds for the tests of targets.
#pragma once

#include <memory>
#include <vector>

#include "core/compute/random.h"
#include "core/mdp/build.h"

namespace ird::test {

struct Transition {
  int state;
  int action;
  int next;
  double probability = 1;
};

// It starts in state 0. Pairs with no transition stay where they are.
inline std::shared_ptr<const Mdp> Tabular(int states, int actions, int horizon,
                                          std::vector<Transition> transitions) {
  std::vector<bool> given(states * actions);
  for (const Transition& one : transitions) given[one.state * actions + one.action] = true;
  for (int pair = 0; pair < states * actions; ++pair) {
    if (!given[pair]) transitions.push_back({pair / actions, pair % actions, pair / actions});
  }
  std::vector<int32_t> from, by, to;
  std::vector<double> probabilities, initial(states);
  for (const Transition& one : transitions) {
    from.push_back(one.state);
    by.push_back(one.action);
    to.push_back(one.next);
    probabilities.push_back(one.probability);
  }
  initial[0] = 1;
  return std::make_shared<const Mdp>(
      BuildWorld(
          TabularSpec{
              horizon, states, actions, from, by, to, probabilities, initial, {{"first", initial}}})
          ->episodes()
          .value());
}

struct Problem {
  std::shared_ptr<const Mdp> mdp;
  RewardTable reward;
};

inline Problem RandomProblem(int seed, int states, int actions, int horizon) {
  Random random(seed, "problem");
  std::vector<Transition> transitions;
  RewardTable reward = {.stride = actions};
  for (int pair = 0; pair < states * actions; ++pair) {
    const double chance = random.Uniform();
    transitions.push_back({pair / actions, pair % actions, random.Below(states), chance});
    transitions.push_back({pair / actions, pair % actions, random.Below(states), 1 - chance});
    reward.values.push_back(random.Normal());
  }
  return {Tabular(states, actions, horizon, transitions), reward};
}

// Action 0 gives `sure`; action 1 gives 1000 or 3000 at even odds.
inline Problem Gamble(double sure = 2000) {
  return {Tabular(4, 2, 2, {{0, 0, 1}, {0, 1, 2, 0.5}, {0, 1, 3, 0.5}}), {{0, sure, 1000, 3000}}};
}

}  // namespace ird::test
