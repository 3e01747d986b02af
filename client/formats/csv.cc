#include "client/formats/csv.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"

namespace ird::formats {
namespace {

using Row = std::vector<std::string>;

// Splits a line as RFC 4180 does, except that whitespace around a field is dropped. Returns nothing
// if quotes enclose only part of a field.
std::optional<Row> SplitRow(absl::string_view line, char separator) {
  Row row;
  std::string field;  // Spans several pieces if a separator is inside quotes.
  for (const absl::string_view piece : absl::StrSplit(line, separator)) {
    absl::StrAppend(&field, piece);
    if (std::ranges::count(piece, '"') % 2 != (piece.size() == field.size() ? 0 : 1)) {
      field += separator;
      continue;
    }
    absl::string_view text = absl::StripAsciiWhitespace(field);
    const bool quoted = absl::ConsumePrefix(&text, "\"") && absl::ConsumeSuffix(&text, "\"");
    if (absl::StrContains(quoted ? absl::StrReplaceAll(text, {{"\"\"", ""}}) : text, '"'))
      return std::nullopt;
    row.push_back(quoted ? absl::StrReplaceAll(text, {{"\"\"", "\""}}) : std::string(text));
    field.clear();
  }
  return field.empty() ? std::optional(std::move(row)) : std::nullopt;
}

// Guesses the separator from the last row, since names in a header may contain any of them.
char Separator(const std::vector<absl::string_view>& lines) {
  const auto last = std::find_if(lines.rbegin(), lines.rend(), [](absl::string_view line) {
    return !absl::StripAsciiWhitespace(line).empty();
  });
  for (const char separator : {';', ',', '\t'}) {
    if (last != lines.rend() && absl::StrContains(*last, separator)) return separator;
  }
  return ',';
}

absl::Status AddRow(const Row& row, Gaps gaps, Array& array) {
  for (const std::string& field : row) {
    const std::optional<double> value = ParseNumber(field, gaps);
    if (value) {
      array.values.push_back(*value);
      continue;
    }
    const char* advice = "";
    if (field.find_first_of(",;\t ") != std::string::npos) {
      advice = "; write 1234.5 for a number, and commas, semicolons or tabs between columns";
    } else if (field.empty() && gaps == Gaps::kAllowed) {
      advice = "; write nan where there is no data";
    }
    return absl::InvalidArgumentError(absl::StrCat("expected a finite number in column ",
                                                   &field - row.data() + 1, ", found ",
                                                   Quoted(field), advice));
  }
  if (std::ssize(row) != array.shape[1]) {
    return absl::InvalidArgumentError(
        absl::StrCat("this row has ", row.size(), " columns, and the first has ", array.shape[1]));
  }
  if (std::ssize(array.values) > kMaxValues) {
    return absl::InvalidArgumentError(
        absl::StrCat("an array may hold at most ", kMaxValues, " values"));
  }
  ++array.shape[0];
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Array> ParseCsv(const std::filesystem::path& file, absl::string_view bytes,
                               Gaps gaps, std::vector<std::string>* header) {
  if (absl::StrContains(bytes, '\0'))
    return Invalid(Place(file), "not UTF-8 text; save it as CSV UTF-8");
  const std::vector<absl::string_view> lines = Lines(bytes);
  const char separator = Separator(lines);

  Array array{.shape = {0, 0}};
  int number = 0;
  for (const absl::string_view line : lines) {
    ++number;
    std::optional<Row> split = SplitRow(line, separator);
    if (!split) return Invalid(Place(file, number), "quotes must enclose a whole column");
    Row& row = *split;
    while (!row.empty() && row.back().empty()) row.pop_back();  // Spreadsheets pad their rows.
    if (row.empty()) continue;
    if (array.shape[1] == 0) array.shape[1] = std::ssize(row);
    if (header != nullptr && header->empty()) {
      *header = std::move(row);
    } else if (const absl::Status added = AddRow(row, gaps, array); !added.ok()) {
      return Invalid(Place(file, number), added.message());
    }
  }
  if (array.values.empty()) return Invalid(Place(file), "there are no rows of numbers");
  return array;
}

}  // namespace ird::formats
