// Declares a command's arguments. This wraps CLI11 so that commands need not include its header,
// which takes longer to compile than any of them.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/time/time.h"
#include "base/status.h"

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace ird::cli {

// Numbers must be finite, and lists are separated by commas.
absl::Status ParseValue(const std::string& text, std::string* value);
absl::Status ParseValue(const std::string& text, int* value);
absl::Status ParseValue(const std::string& text, int64_t* value);
absl::Status ParseValue(const std::string& text, double* value);
absl::Status ParseValue(const std::string& text, absl::Duration* value);

template <typename T>
absl::Status ParseValue(const std::string& text, std::optional<T>* value) {
  return ParseValue(text, &value->emplace());
}

template <typename T>
absl::Status ParseValue(const std::string& text, std::vector<T>* values) {
  values->clear();
  for (absl::string_view item : absl::StrSplit(text, ',')) {
    IRD_RETURN_IF_ERROR(ParseValue(std::string(item), &values->emplace_back()));
  }
  return absl::OkStatus();
}

// One declared argument.
class Flag {
 public:
  explicit Flag(CLI::Option* option) : option_(option) {}

  Flag Required() const;
  Flag Excludes(Flag other) const;
  Flag Needs(Flag other) const;

 private:
  CLI::Option* option_;
};

// A `usage` is "--seed N" for an option, "--explain" for a switch or "WORLD" for a positional
// argument. Ending it in "..." lets it be given several times. Defaults belong in the help text.
class Flags {
 public:
  using Parser = std::function<absl::Status(const std::string&)>;

  explicit Flags(CLI::App* app, std::string heading = "Options")
      : app_(app), heading_(std::move(heading)) {}

  // The same command's flags, listed in its help under another heading.
  Flags Under(std::string heading) const { return Flags(app_, std::move(heading)); }
  // Text for the end of the help.
  void Examples(const std::vector<std::string>& commands);

  // `parse` is called with each value given; its error is a usage error.
  Flag Parse(const std::string& usage, const std::string& help, Parser parse);
  Flag Add(const std::string& usage, bool* on, const std::string& help);

  template <typename T>
  Flag Add(const std::string& usage, T* value, const std::string& help) {
    return Parse(usage, help, [value](const std::string& text) { return ParseValue(text, value); });
  }

  // For a `usage` that ends in "...": collects every value given, without splitting at commas.
  Flag AddEach(const std::string& usage, std::vector<std::string>* values,
               const std::string& help) {
    return Parse(usage, help, [values](const std::string& text) {
      return ParseValue(text, &values->emplace_back());
    });
  }

  // An option whose value is one of the words in `choices`, which the help lists after `name`.
  // `value` points to a T or a std::optional<T>.
  template <typename T, typename Target>
  Flag Choose(const std::string& name, Target* value, const std::string& help,
              const std::vector<std::pair<std::string, T>>& choices) {
    std::vector<std::string> words;
    words.reserve(choices.size());
    for (const auto& choice : choices) words.push_back(choice.first);
    return ChooseIndex(name, help, words, [=](int index) { *value = choices[index].second; });
  }

 private:
  Flag ChooseIndex(const std::string& name, const std::string& help,
                   const std::vector<std::string>& words, const std::function<void(int)>& choose);

  CLI::App* app_;
  std::string heading_;
};

// An option that names a .png or .svg file to write.
Flag AddPictureFlag(Flags& flags, const std::string& name, std::string* file,
                    const std::string& help);

}  // namespace ird::cli
