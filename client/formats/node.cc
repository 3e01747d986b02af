#include "client/formats/node.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"

namespace ird::formats {
namespace {

std::string Folded(absl::string_view key) {
  std::string folded = absl::AsciiStrToLower(key);
  std::erase_if(folded, [](char c) { return c == '_' || c == '-' || c == ' '; });
  return folded;
}

}  // namespace

bool SameKey(absl::string_view a, absl::string_view b) { return a == b || Folded(a) == Folded(b); }

std::vector<Node> Node::OneOrMany() const {
  if (!is_list()) return {*this};
  std::vector<Node> items;
  for (const Node item : *this) items.push_back(item);
  return items;
}

std::optional<Node> Node::Find(absl::string_view name) const {
  if (!is_mapping()) return std::nullopt;
  for (const Node value : *this) {
    if (SameKey(value.key(), name)) return value;
  }
  return std::nullopt;
}

template <>
absl::StatusOr<absl::string_view> Node::As() const {
  if (!is_text()) return Expected("text");
  return document_->TextOf(index_);
}

absl::StatusOr<double> Node::AsNumber(Gaps gaps) const {
  const auto value = is_text() ? ParseNumber(document_->TextOf(index_), gaps) : std::nullopt;
  if (!value) return Expected("a finite number");
  return *value;
}

template <>
absl::StatusOr<double> Node::As() const {
  return AsNumber(Gaps::kRefused);
}

template <>
absl::StatusOr<int> Node::As() const {
  const auto value = is_text() ? ParseNumber(document_->TextOf(index_)) : std::nullopt;
  if (!value || *value != std::trunc(*value)) return Expected("a whole number");
  if (std::abs(*value) > std::numeric_limits<int>::max()) return Expected("a number under 2^31");
  return static_cast<int>(*value);
}

template <>
absl::StatusOr<bool> Node::As() const {
  const absl::string_view text = is_text() ? document_->TextOf(index_) : "";
  if (absl::EqualsIgnoreCase(text, "on")) return true;
  if (absl::EqualsIgnoreCase(text, "off")) return false;
  bool value = false;
  if (!absl::SimpleAtob(text, &value)) return Expected("true or false");
  return value;
}

absl::StatusOr<std::filesystem::path> Node::AsPath() const {
  const absl::string_view name = is_text() ? document_->TextOf(index_) : "";
  if (name.empty() || absl::StrContains(name, '\0')) return Expected("the name of a file");
  return file().parent_path() / std::string(name);
}

std::string Node::place() const {
  // Uses the key's line where there is a key: a nested block starts a line later, and the key is
  // what the user looks for.
  const bool keyed = key_ != 0 && key_ + 1 == index_;
  return Place(file(), keyed ? KeyNode().line() : line());
}

std::string Node::Subject() const {
  if (key_ == 0) return place();
  const std::string quoted = Quoted(key());
  const bool word = !key().empty() && std::all_of(key().begin(), key().end(), [](char c) {
    return absl::ascii_isalnum(c) || c == '_';
  });
  return absl::StrCat(place(), ": ", word ? quoted.substr(1, quoted.size() - 2) : quoted);
}

absl::Status Node::Expected(absl::string_view wanted) const {
  const std::string found = is_text()      ? Quoted(document_->TextOf(index_))
                            : is_list()    ? absl::StrCat("a list of ", size())
                            : is_mapping() ? "keys with values"
                                           : "nothing";
  return Error("expected ", wanted, ", found ", found);
}

absl::StatusOr<Fields> Fields::Of(Node node, std::initializer_list<absl::string_view> known,
                                  std::vector<Node>& unknown) {
  if (!node.is_mapping())
    return node.Expected(absl::StrCat("the keys ", absl::StrJoin(known, ", ")));
  std::vector<bool> seen(known.size());
  for (const Node value : node) {
    const auto* name = std::find_if(known.begin(), known.end(), [&](absl::string_view key) {
      return SameKey(key, value.key());
    });
    if (name == known.end()) {
      unknown.push_back(value);
    } else if (seen[name - known.begin()]) {
      return value.Error("this is ", *name, " for the second time");
    } else {
      seen[name - known.begin()] = true;
    }
  }
  return Fields(node);
}

absl::StatusOr<Fields> Fields::Of(Node node, std::initializer_list<absl::string_view> known) {
  std::vector<Node> unknown;
  absl::StatusOr<Fields> fields = Of(node, known, unknown);
  if (unknown.empty()) return fields;
  return unknown.front().Error("unknown key; the keys here are ", absl::StrJoin(known, ", "));
}

absl::StatusOr<Node> Fields::Require(absl::string_view name) const {
  if (const std::optional<Node> value = Find(name)) return *value;
  return node_.Error("the key ", name, " is missing");
}

absl::StatusOr<std::vector<double>> ReadTuple(Node node,
                                              std::initializer_list<absl::string_view> names,
                                              Gaps gaps) {
  std::vector<double> values;
  if (node.is_mapping()) {
    IRD_ASSIGN_OR_RETURN(const Fields fields, Fields::Of(node, names));
    for (const absl::string_view name : names) {
      const std::optional<Node> value = fields.Find(name);
      IRD_ASSIGN_OR_RETURN(values.emplace_back(), value ? value->AsNumber(gaps) : 0.0);
    }
    return values;
  }
  if (node.size() != std::ssize(names)) {
    return node.Expected(absl::StrCat("[", absl::StrJoin(names, ", "), "]"));
  }
  for (const Node item : node) {
    IRD_ASSIGN_OR_RETURN(values.emplace_back(), item.AsNumber(gaps));
  }
  return values;
}

}  // namespace ird::formats
