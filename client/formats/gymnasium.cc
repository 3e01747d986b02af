// Gymnasium's tabular environments, with P[state][action] written as JSON.

#include <algorithm>
#include <cmath>
#include <map>

#include "client/formats/array.h"
#include "client/formats/outcomes.h"
#include "client/formats/readers.h"

namespace ird::formats {
namespace {

// The items of a list, or the values of a mapping whose keys are 0, 1, 2... in any order.
absl::StatusOr<std::vector<Node>> Indexed(Node node, int count, absl::string_view noun) {
  if (node.size() != count || count < 1) {
    if (node.size() == 0) return node.Expected(noun);
    return node.Error("there are ", node.size(), " ", noun, ", where there should be ", count);
  }
  if (node.is_list()) return node.OneOrMany();
  std::vector<Node> values(count, node);
  std::vector<bool> seen(count);
  for (const Node value : node) {
    const int index = value.KeyNode().As<int>().value_or(-1);
    if (index < 0 || index >= count || seen[index]) {
      return value.Error("the ", noun, " must be numbered from 0 to ", count - 1, ", once each");
    }
    seen[index] = true;
    values[index] = value;
  }
  return values;
}

struct Step {
  Outcome outcome;
  double reward = 0;
  bool terminated = false;
};
using Table = std::vector<std::vector<std::vector<Step>>>;  // By state and action.

absl::StatusOr<std::vector<Step>> ReadAction(int state, int action, Node node, int state_count) {
  if (!node.is_list()) return node.Expected("a list of outcomes");
  std::vector<Step> steps;
  std::vector<Outcome> outcomes;
  for (const Node item : node) {
    const std::vector<Node> parts = item.OneOrMany();
    if (parts.size() != 4) return item.Expected("[probability, next state, reward, terminated]");
    Step& step = steps.emplace_back();
    IRD_ASSIGN_OR_RETURN(step.outcome.probability, ReadProbability(parts[0]));
    IRD_ASSIGN_OR_RETURN(step.outcome.state, parts[1].As<int>());
    IRD_ASSIGN_OR_RETURN(step.reward, parts[2].As<double>());
    IRD_ASSIGN_OR_RETURN(step.terminated, parts[3].As<bool>());
    if (step.outcome.state < 0 || step.outcome.state >= state_count)
      return parts[1].Expected(absl::StrCat("a next state from 0 to ", state_count - 1));
    outcomes.push_back(step.outcome);
  }
  IRD_RETURN_IF_ERROR(CheckSum(outcomes, node, absl::StrCat("state ", state, ", action ", action)));
  return steps;
}

absl::StatusOr<Table> ReadTable(const Fields& fields) {
  IRD_ASSIGN_OR_RETURN(const Node node, fields.Require("P"));
  IRD_ASSIGN_OR_RETURN(const int state_count, fields.Get("n_states", node.size()));
  IRD_ASSIGN_OR_RETURN(const std::vector<Node> states, Indexed(node, state_count, "states"));
  IRD_ASSIGN_OR_RETURN(const int action_count, fields.Get("n_actions", states[0].size()));
  Table table(state_count);
  for (int state = 0; state < state_count; ++state) {
    IRD_ASSIGN_OR_RETURN(const std::vector<Node> actions,
                         Indexed(states[state], action_count, "actions"));
    for (int action = 0; action < action_count; ++action) {
      IRD_ASSIGN_OR_RETURN(table[state].emplace_back(),
                           ReadAction(state, action, actions[action], state_count));
    }
  }
  return table;
}

// The states that an episode can be in before it ends.
std::vector<bool> FindLive(const Table& table, const std::vector<double>& initial) {
  std::vector<bool> live(table.size());
  std::vector<int> open;
  const auto reach = [&](int state, bool can) {
    if (can && !live[state]) live[open.emplace_back(state)] = true;
  };
  for (int state = 0; state < std::ssize(table); ++state) reach(state, initial[state] > 0);
  while (!open.empty()) {
    const int state = open.back();
    open.pop_back();
    for (const std::vector<Step>& steps : table[state]) {
      for (const Step& step : steps)
        reach(step.outcome.state, !step.terminated && step.outcome.probability > 0);
    }
  }
  return live;
}

// Gymnasium marks transitions as terminating, whereas the API marks states. So a terminating
// transition makes its next state terminal. If an episode can also continue from that state, the
// transition goes to an added last state instead. Terminal states that are only ever entered with
// the highest terminating reward are goals.
void WriteTable(const Table& table, const std::vector<bool>& live, v1::Tabular& tabular) {
  const int added = static_cast<int>(table.size()),
            action_count = static_cast<int>(table[0].size());
  tabular.set_state_count(added + 1);
  tabular.set_action_count(action_count);
  v1::Feature& feature = *tabular.add_features();
  feature.set_name("reward");
  feature.mutable_values()->Resize((added + 1) * action_count, 0);
  std::map<int, double> ends;  // For each terminal state, the least reward for entering it.
  double best = -HUGE_VAL;
  for (int state = 0; state < added; ++state) {
    for (int action = 0; action < action_count; ++action) {
      for (Step step : table[state][action]) {
        int& next = step.outcome.state;
        if (step.terminated && (live[next] || !live[state])) next = added;
        AddTransitions(state, action, {step.outcome}, tabular);
        (*feature.mutable_values())[state * action_count + action] +=
            step.outcome.probability * step.reward;
        if (!step.terminated || !live[state] || step.outcome.probability == 0) continue;
        double& least = ends.try_emplace(next, step.reward).first->second;
        least = std::min(least, step.reward);
        best = std::max(best, step.reward);
      }
    }
  }
  for (int action = 0; action < action_count; ++action)
    AddTransitions(added, action, {{added, 1}}, tabular);
  for (const auto& [state, least] : ends) {
    tabular.add_terminals(state);
    if (least == best) tabular.add_goals(state);
    std::fill_n(feature.mutable_values()->begin() + state * action_count, action_count, 0);
  }
}

}  // namespace

absl::Status ReadGymnasium(Node root, const Reading& reading) {
  IRD_ASSIGN_OR_RETURN(const Fields fields,
                       Fields::Of(root, {"P", "initial_state_distrib", "max_episode_steps",
                                         "n_states", "n_actions", "env_id"}));
  v1::Mdp& mdp = reading.world.mdp;
  v1::Tabular& tabular = *mdp.mutable_tabular();
  IRD_ASSIGN_OR_RETURN(const Table table, ReadTable(fields));

  IRD_ASSIGN_OR_RETURN(const Node start, fields.Require("initial_state_distrib"));
  IRD_ASSIGN_OR_RETURN(const Array initial, ParseLists(start));
  if (initial.shape != Array::Shape{std::ssize(table)}) {
    return start.Expected(absl::StrCat("a probability for each of the ", table.size(), " states"));
  }
  WriteTable(table, FindLive(table, initial.values), tabular);
  tabular.mutable_initial_distribution()->Add(initial.values.begin(), initial.values.end());
  tabular.add_initial_distribution(0);
  reading.world.sources.Add("tabular.initial_distribution", start.place());

  const std::optional<Node> limit = fields.Find("max_episode_steps");
  if (limit && !limit->is_nothing()) {
    IRD_ASSIGN_OR_RETURN(const int horizon, limit->As<int>());
    mdp.set_horizon(horizon);
    reading.world.sources.Add("horizon", limit->place());
  } else if (!reading.options.horizon && !reading.options.discount && tabular.terminals().empty()) {
    return Invalid(
        Place(root.file()),
        "the environment has no max_episode_steps and never ends; give --horizon or --discount");
  }
  return absl::OkStatus();
}

}  // namespace ird::formats
