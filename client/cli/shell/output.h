// Prints text, tables, JSON and CSV. Names and messages come from users' files and from servers, so
// these functions escape terminal control characters and spreadsheet formulas.
#pragma once

#include <fstream>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "google/protobuf/message.h"

namespace ird::cli {

// Print a line, escaping control characters other than newlines. Say writes results to standard
// output; Note writes remarks and errors to standard error.
void SayLine(const std::string& line);
void NoteLine(const std::string& line);

template <typename... Words>
void Say(const Words&... words) {
  SayLine(absl::StrCat(words...));
}

template <typename... Words>
void Note(const Words&... words) {
  NoteLine(absl::StrCat(words...));
}

// The message's bytes with map keys sorted, to convert to JSON. MessageToJsonString would give the
// keys in a different order on each run.
std::string SerializeInOrder(const google::protobuf::Message& message);

// Protobuf's JSON, with fields named as in the .proto files.
absl::Status PrintJson(const google::protobuf::Message& message);
// One object that holds several messages.
absl::Status PrintJson(
    const std::vector<std::pair<std::string, const google::protobuf::Message*>>& members);

std::string Number(double value);   // To four significant digits, or whole.
std::string Percent(double share);  // Never rounded to 0% or 100% from further than 1e-9.
std::string Exact(double value);    // The shortest text that reads back the same.
std::string Count(int64_t count, const std::string& noun);  // "1 step", "2 steps".
// The name of a state or an action, or its index if the world's file gave no names.
std::string NameOrIndex(const std::vector<std::string>& names, int index);
// "a, b and c", cut short after a dozen.
std::string Listed(const std::vector<std::string>& names);
std::string Listed(const google::protobuf::RepeatedPtrField<std::string>& names);

// Breaks lines between words.
std::string Wrap(const std::string& text, int width = 100);

template <typename... Words>
void Paragraph(const Words&... words) {
  SayLine(Wrap(absl::StrCat(words...)));
}

// Prints aligned columns, of which the first row is the header. Numbers go to the right.
void PrintTable(const std::vector<std::vector<std::string>>& rows);

// Writes RFC 4180 rows. Text that a spreadsheet would run as a formula gets an apostrophe first.
class CsvFile {
 public:
  explicit CsvFile(std::string path);

  void Write(const std::vector<std::string>& row);
  void WriteNumbers(std::span<const double> row);
  // Reports any failure since the file was opened.
  absl::Status Close();

 private:
  std::string path_;
  std::ofstream stream_;
  absl::Status opened_;
};

}  // namespace ird::cli
