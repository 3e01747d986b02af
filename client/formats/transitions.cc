// Tabular worlds as people type them: named states and actions, and where each action leads.

#include "absl/container/flat_hash_map.h"
#include "client/formats/feature_list.h"
#include "client/formats/outcomes.h"
#include "client/formats/readers.h"

namespace ird::formats {
namespace {

// Shorthands let a few lines stand for many entries. Larger worlds come as arrays.
constexpr int kMaxEntries = 1 << 22;

// The states or the actions: a list of names, or a count of numbered ones.
class Names {
 public:
  static absl::StatusOr<Names> Read(Node node, absl::string_view noun) {
    Names names(noun, node.is_list() ? node.size() : node.As<int>().value_or(0));
    if (names.count_ < 1 || names.count_ > kMaxEntries) {
      return node.Expected(absl::StrCat("a list of names, or a count from 1 to ", kMaxEntries));
    }
    for (const Node item : node) {
      IRD_ASSIGN_OR_RETURN(const absl::string_view name, item.As<absl::string_view>());
      if (!names.indices_.emplace(name, names.names_.size()).second) {
        return item.Error(Quoted(name), " is listed twice");
      }
      names.names_.push_back(name);
    }
    return names;
  }

  int count() const { return count_; }
  std::vector<std::string> listed() const { return {names_.begin(), names_.end()}; }

  absl::StatusOr<int> IndexOf(Node node) const {
    if (names_.empty()) {
      const int index = node.As<int>().value_or(-1);
      if (index >= 0 && index < count_) return index;
      return node.Expected(absl::StrCat("one of the ", noun_, "s 0 to ", count_ - 1));
    }
    const auto found =
        node.is_text() ? indices_.find(*node.As<absl::string_view>()) : indices_.end();
    if (found == indices_.end())
      return node.Expected(absl::StrCat("one of the listed ", noun_, "s"));
    return found->second;
  }

  // The value that `mapping` gives for each of them, where it gives one.
  absl::StatusOr<std::vector<std::optional<Node>>> Arrange(Node mapping) const {
    if (!mapping.is_mapping()) return mapping.Expected(absl::StrCat(noun_, "s as keys"));
    std::vector<std::optional<Node>> values(count_);
    for (const Node value : mapping) {
      IRD_ASSIGN_OR_RETURN(const int index, IndexOf(value.KeyNode()));
      if (values[index]) return value.Error(Describe(index), " is given twice");
      values[index] = value;
    }
    return values;
  }

  std::string Describe(int index) const {
    return absl::StrCat(noun_, " ", names_.empty() ? absl::StrCat(index) : Quoted(names_[index]));
  }

 private:
  Names(absl::string_view noun, int count) : noun_(noun), count_(count) {}

  absl::string_view noun_;
  int count_;
  std::vector<absl::string_view> names_;
  absl::flat_hash_map<absl::string_view, int> indices_;
};

struct Space {
  Names states;
  Names actions;
};

// One state, or states with their probabilities.
absl::StatusOr<std::vector<Outcome>> ReadOutcomes(Node node, const Names& states,
                                                  absl::string_view subject) {
  std::vector<Outcome> outcomes;
  if (!node.is_mapping()) {
    IRD_ASSIGN_OR_RETURN(const int state, states.IndexOf(node));
    outcomes.push_back({state, 1});
    return outcomes;
  }
  for (const Node value : node) {
    Outcome& outcome = outcomes.emplace_back();
    IRD_ASSIGN_OR_RETURN(outcome.state, states.IndexOf(value.KeyNode()));
    IRD_ASSIGN_OR_RETURN(outcome.probability, ReadProbability(value));
  }
  IRD_RETURN_IF_ERROR(CheckSum(outcomes, node, subject));
  return outcomes;
}

// `node` maps actions to outcomes, or is the one state to which they all lead.
absl::Status AddState(int state, Node node, const Space& space, v1::Tabular& tabular) {
  const std::string name = space.states.Describe(state);
  if (!node.is_mapping()) {
    IRD_ASSIGN_OR_RETURN(const auto outcomes, ReadOutcomes(node, space.states, name));
    for (int action = 0; action < space.actions.count(); ++action)
      AddTransitions(state, action, outcomes, tabular);
    return absl::OkStatus();
  }
  IRD_ASSIGN_OR_RETURN(const auto by_action, space.actions.Arrange(node));
  for (int action = 0; action < space.actions.count(); ++action) {
    const std::string subject = absl::StrCat(name, ", ", space.actions.Describe(action));
    if (!by_action[action])
      return Invalid(node.place(), subject, " leads nowhere; every state needs every action");
    IRD_ASSIGN_OR_RETURN(const auto outcomes,
                         ReadOutcomes(*by_action[action], space.states, subject));
    AddTransitions(state, action, outcomes, tabular);
  }
  return absl::OkStatus();
}

// States with a value, or with a value for each action. The rest are 0.
absl::StatusOr<Array> ReadSparseFeature(Node node, const Space& space) {
  int width = 1;
  for (const Node value : node) width = value.is_mapping() ? space.actions.count() : width;
  Array array{{space.states.count(), width}};
  array.values.resize(space.states.count() * width);
  for (const Node value : node) {
    IRD_ASSIGN_OR_RETURN(const int state, space.states.IndexOf(value.KeyNode()));
    double* row = &array.values[state * width];
    if (!value.is_mapping()) {
      IRD_ASSIGN_OR_RETURN(const double number, value.As<double>());
      std::fill_n(row, width, number);
      continue;
    }
    for (const Node entry : value) {
      IRD_ASSIGN_OR_RETURN(const int action, space.actions.IndexOf(entry.KeyNode()));
      IRD_ASSIGN_OR_RETURN(row[action], entry.As<double>());
    }
  }
  return array;
}

absl::Status ReadFeatures(Node node, const Space& space, const Reading& reading) {
  FeatureList features = FeatureList::Features(reading);
  if (!node.is_mapping()) return features.AddAll(node);
  for (const Node value : node) {
    IRD_ASSIGN_OR_RETURN(const Array array, value.is_mapping() ? ReadSparseFeature(value, space)
                                                               : ReadArray(value, reading.read));
    IRD_RETURN_IF_ERROR(features.Add(value.key(), array, value));
  }
  return absl::OkStatus();
}

absl::StatusOr<Space> ReadSpace(const Fields& fields) {
  IRD_ASSIGN_OR_RETURN(const Node state_list, fields.Require("states"));
  IRD_ASSIGN_OR_RETURN(const Node action_list, fields.Require("actions"));
  IRD_ASSIGN_OR_RETURN(Names states, Names::Read(state_list, "state"));
  IRD_ASSIGN_OR_RETURN(Names actions, Names::Read(action_list, "action"));
  if (int64_t{states.count()} * actions.count() > kMaxEntries) {
    return action_list.Error("states times actions may be at most ", kMaxEntries,
                             " with transitions; give a larger world as arrays");
  }
  return Space{std::move(states), std::move(actions)};
}

}  // namespace

absl::Status ReadTransitions(Node node, const Reading& reading) {
  IRD_ASSIGN_OR_RETURN(const Fields fields,
                       Fields::Of(node, {"states", "actions", "start", "transitions", "features",
                                         "goals", "terminals"}));
  IRD_ASSIGN_OR_RETURN(const Space space, ReadSpace(fields));
  v1::Tabular& tabular = *reading.world.mdp.mutable_tabular();
  tabular.set_state_count(space.states.count());
  tabular.set_action_count(space.actions.count());
  reading.world.state_names = space.states.listed();
  reading.world.action_names = space.actions.listed();

  std::vector<bool> ends(space.states.count());
  for (const auto& [key, list] : {std::pair{"goals", tabular.mutable_goals()},
                                  std::pair{"terminals", tabular.mutable_terminals()}}) {
    const std::optional<Node> listed = fields.Find(key);
    for (const Node item : listed ? listed->OneOrMany() : std::vector<Node>()) {
      IRD_ASSIGN_OR_RETURN(const int state, space.states.IndexOf(item));
      list->Add(state);
      ends[state] = true;
    }
  }
  IRD_ASSIGN_OR_RETURN(const Node transitions, fields.Require("transitions"));
  IRD_ASSIGN_OR_RETURN(const auto by_state, space.states.Arrange(transitions));
  for (int state = 0; state < space.states.count(); ++state) {
    if (!by_state[state] && ends[state]) continue;
    if (!by_state[state]) return transitions.Error(space.states.Describe(state), " is missing");
    IRD_RETURN_IF_ERROR(AddState(state, *by_state[state], space, tabular));
  }

  IRD_ASSIGN_OR_RETURN(const Node start, fields.Require("start"));
  IRD_ASSIGN_OR_RETURN(const auto starts, ReadOutcomes(start, space.states, "start"));
  auto& initial = *tabular.mutable_initial_distribution();
  initial.Resize(space.states.count(), 0);
  for (const Outcome& outcome : starts) initial[outcome.state] += outcome.probability;

  const std::optional<Node> features = fields.Find("features");
  return features ? ReadFeatures(*features, space, reading) : absl::OkStatus();
}

}  // namespace ird::formats
