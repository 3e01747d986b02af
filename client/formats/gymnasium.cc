// Gymnasium's tabular environments, with P[state][action] written as JSON.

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

// Adds the action's transitions and gives its expected reward. `end` is the added absorbing state.
absl::StatusOr<double> AddAction(int state, int action, Node node, int end, v1::Tabular& tabular) {
  if (!node.is_list()) return node.Expected("a list of outcomes");
  std::vector<Outcome> outcomes;
  double expected_reward = 0;
  for (const Node item : node) {
    const std::vector<Node> parts = item.OneOrMany();
    if (parts.size() != 4) return item.Expected("[probability, next state, reward, terminated]");
    IRD_ASSIGN_OR_RETURN(const double probability, ReadProbability(parts[0]));
    IRD_ASSIGN_OR_RETURN(const int next, parts[1].As<int>());
    IRD_ASSIGN_OR_RETURN(const double reward, parts[2].As<double>());
    IRD_ASSIGN_OR_RETURN(const bool terminated, parts[3].As<bool>());
    if (next < 0 || next >= end)
      return parts[1].Expected(absl::StrCat("a next state from 0 to ", end - 1));
    outcomes.push_back({terminated ? end : next, probability});
    expected_reward += probability * reward;
  }
  IRD_RETURN_IF_ERROR(CheckSum(outcomes, node, absl::StrCat("state ", state, ", action ", action)));
  AddTransitions(state, action, outcomes, tabular);
  return expected_reward;
}

absl::Status ReadTable(const Fields& fields, v1::Tabular& tabular) {
  IRD_ASSIGN_OR_RETURN(const Node table, fields.Require("P"));
  IRD_ASSIGN_OR_RETURN(const int end, fields.Get("n_states", table.size()));
  IRD_ASSIGN_OR_RETURN(const std::vector<Node> states, Indexed(table, end, "states"));
  IRD_ASSIGN_OR_RETURN(const int action_count, fields.Get("n_actions", states[0].size()));
  tabular.set_state_count(end + 1);
  tabular.set_action_count(action_count);
  v1::Feature& feature = *tabular.add_features();
  feature.set_name("reward");
  for (int state = 0; state < end; ++state) {
    IRD_ASSIGN_OR_RETURN(const std::vector<Node> actions,
                         Indexed(states[state], action_count, "actions"));
    for (int action = 0; action < action_count; ++action) {
      IRD_ASSIGN_OR_RETURN(const double reward,
                           AddAction(state, action, actions[action], end, tabular));
      feature.add_values(reward);
    }
  }
  for (int action = 0; action < action_count; ++action) {
    AddTransitions(end, action, {{end, 1}}, tabular);
    feature.add_values(0);
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status ReadGymnasium(Node root, const Reading& reading) {
  IRD_ASSIGN_OR_RETURN(const Fields fields,
                       Fields::Of(root, {"P", "initial_state_distrib", "max_episode_steps",
                                         "n_states", "n_actions", "env_id"}));
  v1::Mdp& mdp = reading.world.mdp;
  v1::Tabular& tabular = *mdp.mutable_tabular();
  IRD_RETURN_IF_ERROR(ReadTable(fields, tabular));

  IRD_ASSIGN_OR_RETURN(const Node start, fields.Require("initial_state_distrib"));
  IRD_ASSIGN_OR_RETURN(const Array initial, ParseLists(start));
  if (initial.shape != Array::Shape{tabular.state_count() - 1}) {
    return start.Expected(
        absl::StrCat("a probability for each of the ", tabular.state_count() - 1, " states"));
  }
  tabular.mutable_initial_distribution()->Add(initial.values.begin(), initial.values.end());
  tabular.add_initial_distribution(0);
  reading.world.sources.Add("tabular.initial_distribution", start.place());

  const std::optional<Node> limit = fields.Find("max_episode_steps");
  if (limit && !limit->is_nothing()) {
    IRD_ASSIGN_OR_RETURN(const int horizon, limit->As<int>());
    mdp.set_horizon(horizon);
    reading.world.sources.Add("horizon", limit->place());
  } else if (!reading.options.horizon) {
    return Invalid(Place(root.file()),
                   "the environment has no max_episode_steps; give a horizon with --horizon");
  }
  return absl::OkStatus();
}

}  // namespace ird::formats
