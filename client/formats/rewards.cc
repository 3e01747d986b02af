#include "client/formats/rewards.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "client/formats/array.h"
#include "client/formats/csv.h"

namespace ird::formats {
namespace {

absl::StatusOr<v1::Weights> ParsePairs(absl::string_view text) {
  v1::Weights weights;
  for (const absl::string_view pair : absl::StrSplit(text, ',', absl::SkipWhitespace())) {
    const size_t equals = pair.rfind('=');
    const std::string name(absl::StripAsciiWhitespace(pair.substr(0, equals)));
    const auto value =
        equals == absl::string_view::npos ? std::nullopt : ParseNumber(pair.substr(equals + 1));
    if (name.empty() || !value)
      return Invalid("weights", "expected FEATURE=NUMBER, found ", Quoted(pair));
    if (!IsUtf8(name)) return Invalid("weights", "the name ", Quoted(name), " is not UTF-8");
    if (!weights.mutable_values()->insert({name, *value}).second) {
      return Invalid("weights", Quoted(name), " is given twice");
    }
  }
  return weights;
}

absl::StatusOr<v1::Weights> ParseWeights(Node node) {
  if (!node.is_mapping()) return node.Expected("features, each with its weight");
  // The API's message, as --json prints it.
  if (const auto values = node.Find("values"); values && values->is_mapping() && node.size() == 1)
    node = *values;
  v1::Weights weights;
  for (const Node value : node) {
    IRD_ASSIGN_OR_RETURN((*weights.mutable_values())[std::string(value.key())], value.As<double>());
  }
  return weights;
}

}  // namespace

absl::StatusOr<v1::Weights> ReadWeights(absl::string_view text, const FileReader& read) {
  if (absl::StrContains(text, '=')) return ParsePairs(text);
  const absl::StatusOr<std::string> bytes = read(std::string(text));
  if (!bytes.ok()) {
    return Invalid("weights",
                   "expected FEATURE=NUMBER,... or a file of weights: ", bytes.status().message());
  }
  IRD_ASSIGN_OR_RETURN(const Document document, ParseDocument(std::string(text), *bytes));
  return ParseWeights(Node(document));
}

absl::StatusOr<std::vector<v1::Weights>> ReadWeightsList(const std::filesystem::path& file,
                                                         const FileReader& read) {
  IRD_ASSIGN_OR_RETURN(const Document document, ReadDocument(file, read));
  std::vector<v1::Weights> list;
  for (const Node item : Node(document).OneOrMany()) {
    IRD_ASSIGN_OR_RETURN(list.emplace_back(), ParseWeights(item));
  }
  return list;
}

absl::StatusOr<v1::RewardTable> ReadRewardTable(const std::filesystem::path& file,
                                                const FileReader& read) {
  IRD_ASSIGN_OR_RETURN(const Array array, ReadArrayFile(file, read));
  v1::RewardTable table;
  table.mutable_values()->Add(array.values.begin(), array.values.end());
  return table;
}

absl::StatusOr<v1::RewardSamples> ReadSamples(const std::filesystem::path& file,
                                              const FileReader& read) {
  IRD_ASSIGN_OR_RETURN(const std::string bytes, read(file));
  std::vector<std::string> names;
  IRD_ASSIGN_OR_RETURN(const Array array, ParseCsv(file, bytes, Gaps::kRefused, &names));
  if (std::all_of(names.begin(), names.end(),
                  [](const std::string& name) { return ParseNumber(name).has_value(); })) {
    return Invalid(Place(file), "the first row must name the features, and holds numbers");
  }
  v1::RewardSamples samples;
  for (absl::string_view name : names) {
    // numpy.savetxt puts a hash before the header; our export puts an apostrophe before a name
    // that could be taken for something else.
    if (samples.feature_names().empty()) absl::ConsumePrefix(&name, "# ");
    absl::ConsumePrefix(&name, "'");
    if (name.empty()) {
      return Invalid(Place(file), "column ", samples.feature_names_size() + 1,
                     " has no name; save the samples without row numbers");
    }
    if (!IsUtf8(name))
      return Invalid(Place(file), "the name ", Quoted(name), " is not UTF-8; save it as CSV UTF-8");
    samples.add_feature_names(std::string(name));
  }
  samples.mutable_weights()->Add(array.values.begin(), array.values.end());
  return samples;
}

}  // namespace ird::formats
