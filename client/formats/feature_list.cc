#include "client/formats/feature_list.h"

#include <algorithm>

namespace ird::formats {
namespace {

constexpr int kMaxFeatures = 2000;

}  // namespace

FeatureList FeatureList::Layers(const Reading& reading) {
  v1::Grid& grid = *reading.world.mdp.mutable_grid();
  const int64_t height = grid.rows_size();
  const int64_t width = std::ssize(grid.rows(0));
  return {reading, *grid.mutable_layers(), "grid.layers", {{height, width}, {height * width}}};
}

FeatureList FeatureList::Features(const Reading& reading) {
  v1::Tabular& tabular = *reading.world.mdp.mutable_tabular();
  const int64_t states = tabular.state_count();
  const int64_t actions = tabular.action_count();
  return {reading,
          *tabular.mutable_features(),
          "tabular.features",
          {{states}, {states, 1}, {states, actions}, {states * actions}}};
}

absl::Status FeatureList::AddAll(Node node) {
  if (!node.is_mapping() && !node.is_list()) return node.Expected("names, each with its values");
  for (const Node item : node) {
    absl::string_view name = item.key();
    Node values = item;
    if (node.is_list()) {
      IRD_ASSIGN_OR_RETURN(const Fields fields, Fields::Of(item, {"name", "values"}));
      IRD_ASSIGN_OR_RETURN(name, fields.Get<absl::string_view>("name"));
      IRD_ASSIGN_OR_RETURN(values, fields.Require("values"));
    }
    IRD_ASSIGN_OR_RETURN(
        const Array array,
        ReadArray(values, reading_.read,
                  reading_.world.mdp.has_grid() ? Gaps::kAllowed : Gaps::kRefused));
    IRD_RETURN_IF_ERROR(Add(name, array, item));
  }
  return absl::OkStatus();
}

absl::Status FeatureList::Add(absl::string_view name, const Array& array, Node source) {
  const bool stacked = array.shape.size() == 3;
  const Array::Shape shape(array.shape.begin(), array.shape.end() - (stacked ? 1 : 0));
  if (std::find(shapes_.begin(), shapes_.end(), shape) == shapes_.end() || array.values.empty()) {
    std::vector<std::string> allowed;
    allowed.reserve(shapes_.size());
    for (const Array::Shape& one : shapes_) allowed.push_back(ShapeText(one));
    return source.Error("the shape is ", ShapeText(array.shape), "; one feature is ",
                        absl::StrJoin(allowed, " or "), ", and a third axis stacks several");
  }
  const int64_t count = stacked ? array.shape.back() : 1;
  value_count_ += std::ssize(array.values);
  if (features_.size() + count > kMaxFeatures || value_count_ > kMaxValues) {
    return source.Error("a world may have at most ", kMaxFeatures, " features, with ", kMaxValues,
                        " values in all");
  }
  const int size = static_cast<int>(array.values.size() / count);
  for (int64_t k = 0; k < count; ++k) {
    reading_.world.sources.Add(absl::StrCat(field_, "[", features_.size(), "]"), source.place());
    v1::Feature& feature = *features_.Add();
    feature.set_name(stacked ? absl::StrCat(name, "_", k) : std::string(name));
    feature.mutable_values()->Reserve(size);
    for (int i = 0; i < size; ++i)
      feature.mutable_values()->AddAlreadyReserved(array.values[i * count + k]);
  }
  return absl::OkStatus();
}

}  // namespace ird::formats
