// Reads features with a value per cell or state: a grid's layers, and a tabular world's features.
#pragma once

#include <string>
#include <vector>

#include "client/formats/array.h"
#include "client/formats/readers.h"

namespace ird::formats {

// Adds features to the world's grid or table, whose size must be set, and records their lines.
class FeatureList {
 public:
  // The layers of a grid, whose rows must be set.
  static FeatureList Layers(const Reading& reading);
  // The features of a tabular world, whose state and action counts must be set.
  static FeatureList Features(const Reading& reading);

  // `node` maps names to arrays, or is the API's list of names with values.
  absl::Status AddAll(Node node);

  // Adds one feature. An array with a third axis of length K adds NAME_0 to NAME_K-1.
  absl::Status Add(absl::string_view name, const Array& array, Node source);

 private:
  FeatureList(const Reading& reading, google::protobuf::RepeatedPtrField<v1::Feature>& features,
              std::string field, std::vector<Array::Shape> shapes)
      : reading_(reading),
        features_(features),
        field_(std::move(field)),
        shapes_(std::move(shapes)) {}

  const Reading& reading_;
  google::protobuf::RepeatedPtrField<v1::Feature>& features_;
  std::string field_;
  // The shapes that one feature may have. Those with two axes may be stacked along a third.
  std::vector<Array::Shape> shapes_;
  int64_t value_count_ = 0;
};

}  // namespace ird::formats
