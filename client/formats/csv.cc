#include "client/formats/csv.h"

#include <csv.h>

#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/match.h"

namespace ird::formats {
namespace {

using Row = std::vector<std::string>;

void AddField(void* text, size_t size, void* row) {
  static_cast<Row*>(row)->emplace_back(size == 0 ? "" : static_cast<const char*>(text), size);
}

absl::Status AddRow(const Row& row, Array& array) {
  for (const std::string& field : row) {
    const std::optional<double> value = ParseNumber(field);
    if (value) {
      array.values.push_back(*value);
      continue;
    }
    const bool separator = field.find_first_of(",;\t ") != std::string::npos;
    return absl::InvalidArgumentError(absl::StrCat(
        "expected a finite number in column ", &field - row.data() + 1, ", found ", Quoted(field),
        separator ? "; write 1234.5 for a number, and commas between columns" : ""));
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
                               std::vector<std::string>* header) {
  if (absl::StrContains(bytes, '\0'))
    return Invalid(Place(file), "not UTF-8 text; save it as CSV UTF-8");
  csv_parser parser;
  csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
  const absl::Cleanup free_parser = [&parser] { csv_free(&parser); };

  Array array{.shape = {0, 0}};
  int number = 0;
  for (const absl::string_view line : Lines(bytes)) {
    ++number;
    Row row;
    if (csv_parse(&parser, line.data(), line.size(), AddField, nullptr, &row) != line.size() ||
        csv_fini(&parser, AddField, nullptr, &row) != 0) {
      return Invalid(Place(file, number),
                     "quotes must enclose a whole column, with commas between columns");
    }
    while (!row.empty() && row.back().empty()) row.pop_back();  // Spreadsheets pad their rows.
    if (row.empty()) continue;
    if (array.shape[1] == 0) array.shape[1] = std::ssize(row);
    if (header != nullptr && header->empty()) {
      *header = std::move(row);
    } else if (const absl::Status added = AddRow(row, array); !added.ok()) {
      return Invalid(Place(file, number), added.message());
    }
  }
  if (array.values.empty()) return Invalid(Place(file), "there are no rows of numbers");
  return array;
}

}  // namespace ird::formats
