#include "client/formats/array.h"

#include "absl/strings/str_join.h"
#include "client/formats/csv.h"
#include "client/formats/npy.h"

namespace ird::formats {
namespace {

absl::Status Flatten(Node node, size_t axis, Gaps gaps, Array& array) {
  if (axis == array.shape.size()) {
    IRD_ASSIGN_OR_RETURN(array.values.emplace_back(), node.AsNumber(gaps));
    return absl::OkStatus();
  }
  if (!node.is_list() || node.size() != array.shape[axis]) {
    return node.Expected(absl::StrCat("a list of ", array.shape[axis], " like the first"));
  }
  for (const Node item : node) IRD_RETURN_IF_ERROR(Flatten(item, axis + 1, gaps, array));
  return absl::OkStatus();
}

}  // namespace

std::string ShapeText(const Array::Shape& shape) {
  return absl::StrCat("(", absl::StrJoin(shape, ", "), shape.size() == 1 ? ",)" : ")");
}

absl::StatusOr<Array> ParseLists(Node node, Gaps gaps) {
  if (!node.is_list()) return node.Expected("a list of numbers");
  Array array;
  for (Node first = node; first.is_list(); first = *first.begin()) {
    array.shape.push_back(first.size());
    if (first.size() == 0) break;
  }
  IRD_RETURN_IF_ERROR(Flatten(node, 0, gaps, array));
  return array;
}

absl::StatusOr<Array> ReadArrayFile(const std::filesystem::path& file, const FileReader& read,
                                    Gaps gaps) {
  IRD_ASSIGN_OR_RETURN(const std::string bytes, read(file));
  if (IsNpy(bytes) || HasExtension(file, ".npy") || HasExtension(file, ".npz")) {
    return ParseNpy(file, bytes, gaps);
  }
  if (HasExtension(file, ".csv")) return ParseCsv(file, bytes, gaps);
  IRD_ASSIGN_OR_RETURN(const Document document, ParseDocument(file, bytes));
  return ParseLists(Node(document), gaps);
}

absl::StatusOr<Array> ReadArray(Node node, const FileReader& read, Gaps gaps) {
  if (node.is_list()) return ParseLists(node, gaps);
  if (!node.is_text() || node.As<double>().ok()) {
    return node.Expected("a list of numbers, or the name of a .npy or .csv file");
  }
  IRD_ASSIGN_OR_RETURN(const std::filesystem::path file, node.AsPath());
  absl::StatusOr<Array> array = ReadArrayFile(file, read, gaps);
  if (!array.ok()) return node.Error(array.status().message());
  return array;
}

}  // namespace ird::formats
