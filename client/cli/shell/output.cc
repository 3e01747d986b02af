#include "client/cli/shell/output.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <iostream>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "base/status.h"
#include "base/text.h"
#include "google/protobuf/io/zero_copy_stream_impl_lite.h"
#include "google/protobuf/util/json_util.h"
#include "google/protobuf/util/type_resolver_util.h"

namespace ird::cli {
namespace {

void PrintLines(std::ostream& stream, const std::string& text) {
  for (absl::string_view line : absl::StrSplit(text, '\n')) stream << Printable(line) + '\n';
}

absl::StatusOr<std::string> Json(const google::protobuf::Message& message) {
  google::protobuf::util::JsonPrintOptions options;
  options.preserve_proto_field_names = true;
  options.always_print_primitive_fields = true;  // So that a script finds x in the cell (0, 0).
  const std::unique_ptr<google::protobuf::util::TypeResolver> types(
      google::protobuf::util::NewTypeResolverForDescriptorPool(
          "types", message.GetDescriptor()->file()->pool()));
  std::string json;
  const auto status = google::protobuf::util::BinaryToJsonString(
      types.get(), "types/" + message.GetTypeName(), SerializeInOrder(message), &json, options);
  if (!status.ok()) return absl::InternalError(status.ToString());
  return json;
}

bool StartsAsNumber(absl::string_view cell) {
  const size_t first = cell.find_first_not_of("+-<>");
  return first == absl::string_view::npos || absl::ascii_isdigit(cell[first]);
}

absl::Status WriteError(const std::string& path) {
  return absl::UnknownError(absl::StrCat("cannot write ", path, ": ", std::strerror(errno)));
}

std::string CsvField(const std::string& text) {
  const bool formula_like = !text.empty() && absl::StrContains("=+-@\t\r", text.front());
  double number = 0;
  const bool formula = formula_like && !(absl::SimpleAtod(text, &number) && std::isfinite(number));
  std::string field = formula ? "'" + text : text;
  const bool padded = absl::StripAsciiWhitespace(field).size() != field.size();
  if (!padded && field.find_first_of(",;\"\t\r\n") == std::string::npos) return field;
  return absl::StrCat("\"", absl::StrReplaceAll(field, {{"\"", "\"\""}}), "\"");
}

}  // namespace

void SayLine(const std::string& line) { PrintLines(std::cout, line); }

void NoteLine(const std::string& line) { PrintLines(std::cerr, line); }

std::string SerializeInOrder(const google::protobuf::Message& message) {
  std::string bytes;
  google::protobuf::io::StringOutputStream sink(&bytes);
  google::protobuf::io::CodedOutputStream stream(&sink);
  stream.SetSerializationDeterministic(true);
  message.SerializeToCodedStream(&stream);
  stream.Trim();
  return bytes;
}

absl::Status PrintJson(const google::protobuf::Message& message) {
  IRD_ASSIGN_OR_RETURN(const std::string json, Json(message));
  std::cout << json << '\n';
  return absl::OkStatus();
}

absl::Status PrintJson(
    const std::vector<std::pair<std::string, const google::protobuf::Message*>>& members) {
  std::vector<std::string> parts;
  for (const auto& [key, message] : members) {
    IRD_ASSIGN_OR_RETURN(const std::string json, Json(*message));
    parts.push_back(absl::StrCat("\"", key, "\":", json));
  }
  std::cout << '{' << absl::StrJoin(parts, ",") << "}\n";
  return absl::OkStatus();
}

std::string Number(double value) {
  const bool whole = std::abs(value) >= 1000 && std::abs(value) < 1e12;
  return whole ? absl::StrFormat("%.0f", value) : absl::StrFormat("%.4g", value + 0.0);
}

std::string Percent(double share) {
  constexpr double kRounding = 1e-9;
  if (share > kRounding && share < 0.001) return "<0.1%";
  if (share < 1 - kRounding && share > 0.999) return ">99.9%";
  return Number(std::round(share * 1000) / 10) + "%";
}

std::string Exact(double value) {
  // Whole numbers are written out, where the shortest form of 100000 would be 1e+05.
  if (std::abs(value) < 1e15 && value == std::trunc(value))
    return std::to_string(std::llround(value));
  char text[32];
  return std::string(text, std::to_chars(text, std::end(text), value).ptr);
}

std::string Count(int64_t count, const std::string& noun) {
  return absl::StrCat(count, " ", noun, count == 1 ? "" : "s");
}

std::string NameOrIndex(const std::vector<std::string>& names, int index) {
  return index < std::ssize(names) ? names[index] : absl::StrCat(index);
}

std::string Listed(const std::vector<std::string>& names) {
  constexpr size_t kMost = 12;
  if (names.size() < 2) return absl::StrJoin(names, "");
  const bool cut = names.size() > kMost;
  const size_t first = cut ? kMost - 1 : names.size() - 1;
  return absl::StrCat(absl::StrJoin(names.begin(), names.begin() + first, ", "), " and ",
                      cut ? absl::StrCat(names.size() - first, " more") : names.back());
}

std::string Listed(const google::protobuf::RepeatedPtrField<std::string>& names) {
  return Listed(std::vector<std::string>(names.begin(), names.end()));
}

std::string Wrap(const std::string& text, int width) {
  std::string wrapped;
  int column = 0;
  for (absl::string_view word : absl::StrSplit(text, ' ')) {
    if (column > 0) {
      const bool fits = column + 1 + TextWidth(word) <= width;
      wrapped += fits ? ' ' : '\n';
      column = fits ? column + 1 : 0;
    }
    absl::StrAppend(&wrapped, word);
    column += TextWidth(word);
  }
  return wrapped;
}

void PrintTable(const std::vector<std::vector<std::string>>& rows) {
  struct Column {
    int width = 0;
    bool numeric = true;
  };
  std::vector<Column> columns;
  for (const auto& row : rows) {
    columns.resize(std::max(columns.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) {
      columns[i].width = std::max(columns[i].width, TextWidth(Printable(row[i])));
      if (&row != &rows.front() && !StartsAsNumber(row[i])) columns[i].numeric = false;
    }
  }
  for (const auto& row : rows) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string cell = Printable(row[i]);
      const std::string padding(columns[i].width - TextWidth(cell), ' ');
      absl::StrAppend(&line, columns[i].numeric ? padding + cell : cell + padding, "  ");
    }
    Say(absl::StripTrailingAsciiWhitespace(line));
  }
}

CsvFile::CsvFile(std::string path) : path_(std::move(path)), stream_(path_, std::ios::binary) {
  if (!stream_) opened_ = WriteError(path_);
}

void CsvFile::Write(const std::vector<std::string>& row) {
  const auto append = [](std::string* line, const std::string& text) { *line += CsvField(text); };
  stream_ << absl::StrJoin(row, ",", append) << "\n";
}

void CsvFile::WriteNumbers(std::span<const double> row) {
  std::string line;
  for (const double value : row) (line += Exact(value)) += ',';
  line.back() = '\n';
  stream_ << line;
}

absl::Status CsvFile::Close() {
  IRD_RETURN_IF_ERROR(opened_);
  stream_.close();
  if (stream_) return absl::OkStatus();
  return WriteError(path_);
}

}  // namespace ird::cli
