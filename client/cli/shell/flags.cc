#include "client/cli/shell/flags.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "client/pictures/pictures.h"

namespace ird::cli {
namespace {

template <typename T>
absl::Status ParseWhole(const std::string& text, T* value) {
  if (absl::SimpleAtoi(text, value)) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("\"", text, "\" is not a whole number that fits in ", sizeof(T) * 8, " bits"));
}

}  // namespace

absl::Status ParseValue(const std::string& text, std::string* value) {
  *value = text;
  return text.empty() ? absl::InvalidArgumentError("must not be empty") : absl::OkStatus();
}

absl::Status ParseValue(const std::string& text, int* value) { return ParseWhole(text, value); }

absl::Status ParseValue(const std::string& text, int64_t* value) { return ParseWhole(text, value); }

absl::Status ParseValue(const std::string& text, double* value) {
  if (absl::SimpleAtod(text, value) && std::isfinite(*value)) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat("\"", text, "\" is not a finite number"));
}

absl::Status ParseValue(const std::string& text, absl::Duration* value) {
  if (absl::ParseDuration(absl::AsciiStrToLower(text), value) && *value > absl::ZeroDuration())
    return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("\"", text, "\" is not a length of time, such as 90s, 15m or 1h30m"));
}

Flag AddPictureFlag(Flags& flags, const std::string& name, std::string* file,
                    const std::string& help) {
  const size_t end = std::min(help.find(". "), help.size());  // Of the first sentence.
  return flags.Parse(name + " FILE", help.substr(0, end) + ", as .png or .svg" + help.substr(end),
                     [file](const std::string& text) {
                       *file = text;
                       return pictures::CheckPictureFile(text);
                     });
}

}  // namespace ird::cli
