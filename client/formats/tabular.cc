// Tabular worlds as the API's parallel arrays, each a list or a file.

#include <cmath>
#include <limits>

#include "client/formats/feature_list.h"
#include "client/formats/readers.h"

namespace ird::formats {
namespace {

template <typename T>
absl::Status ReadColumn(const Fields& fields, absl::string_view key, const Reading& reading,
                        google::protobuf::RepeatedField<T>& column) {
  IRD_ASSIGN_OR_RETURN(const Node node, fields.Require(key));
  IRD_ASSIGN_OR_RETURN(const Array array, ReadArray(node, reading.read));
  if (array.shape[0] != std::ssize(array.values)) {
    return node.Error("the shape is ", ShapeText(array.shape), ", and must have one axis");
  }
  reading.world.sources.Add(absl::StrCat("tabular.", key), node.place());
  column.Reserve(static_cast<int>(array.values.size()));
  for (const double value : array.values) {
    if (std::is_integral_v<T> &&
        (value != std::trunc(value) || std::abs(value) > std::numeric_limits<T>::max())) {
      return node.Error("entry ", column.size(), " is ", value,
                        ", and must be a whole number under 2^31");
    }
    column.AddAlreadyReserved(static_cast<T>(value));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status ReadTabular(Node node, const Reading& reading) {
  if (!node.Find("next_states") && !node.Find("probabilities"))
    return ReadTransitions(node, reading);
  IRD_ASSIGN_OR_RETURN(const Fields fields,
                       Fields::Of(node, {"state_count", "action_count", "states", "actions",
                                         "next_states", "probabilities", "initial_distribution",
                                         "features", "goals", "terminals"}));
  v1::Tabular& tabular = *reading.world.mdp.mutable_tabular();
  IRD_ASSIGN_OR_RETURN(const int state_count, fields.Get<int>("state_count"));
  IRD_ASSIGN_OR_RETURN(const int action_count, fields.Get<int>("action_count"));
  tabular.set_state_count(state_count);
  tabular.set_action_count(action_count);
  for (const absl::string_view key : {"state_count", "action_count"}) {
    reading.world.sources.Add(absl::StrCat("tabular.", key), fields.Find(key)->place());
  }
  IRD_RETURN_IF_ERROR(ReadColumn(fields, "states", reading, *tabular.mutable_states()));
  IRD_RETURN_IF_ERROR(ReadColumn(fields, "actions", reading, *tabular.mutable_actions()));
  IRD_RETURN_IF_ERROR(ReadColumn(fields, "next_states", reading, *tabular.mutable_next_states()));
  IRD_RETURN_IF_ERROR(
      ReadColumn(fields, "probabilities", reading, *tabular.mutable_probabilities()));
  IRD_RETURN_IF_ERROR(
      ReadColumn(fields, "initial_distribution", reading, *tabular.mutable_initial_distribution()));
  if (fields.Find("goals"))
    IRD_RETURN_IF_ERROR(ReadColumn(fields, "goals", reading, *tabular.mutable_goals()));
  if (fields.Find("terminals"))
    IRD_RETURN_IF_ERROR(ReadColumn(fields, "terminals", reading, *tabular.mutable_terminals()));
  const std::optional<Node> features = fields.Find("features");
  return features ? FeatureList::Features(reading).AddAll(*features) : absl::OkStatus();
}

}  // namespace ird::formats
