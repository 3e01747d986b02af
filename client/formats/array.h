// Arrays of numbers, typed as nested lists or kept in a .npy or CSV file.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "client/formats/node.h"

namespace ird::formats {

struct Array {
  using Shape = std::vector<int64_t>;

  Shape shape;
  std::vector<double> values;  // The last axis varies fastest.
};

// As NumPy prints it: "(3, 4)".
std::string ShapeText(const Array::Shape& shape);

// Nested lists of equal lengths.
absl::StatusOr<Array> ParseLists(Node node, Gaps gaps = Gaps::kRefused);

// A .npy file, a CSV file without a header, or a YAML or JSON file of nested lists.
absl::StatusOr<Array> ReadArrayFile(const std::filesystem::path& file, const FileReader& read,
                                    Gaps gaps = Gaps::kRefused);

// Nested lists, or the name of such a file.
absl::StatusOr<Array> ReadArray(Node node, const FileReader& read, Gaps gaps = Gaps::kRefused);

}  // namespace ird::formats
