// Typed access to a Document. Errors name the file, the line, the key and the value.
#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "client/formats/document.h"

namespace ird::formats {

// A value in a Document, which must outlive it.
class Node {
 public:
  class Iterator;

  explicit Node(const Document& document) : document_(&document) {}

  bool is_nothing() const { return record().kind == Document::Kind::kNothing; }
  bool is_block_text() const { return record().kind == Document::Kind::kBlockText; }
  bool is_text() const { return record().kind == Document::Kind::kText || is_block_text(); }
  bool is_list() const { return record().kind == Document::Kind::kList; }
  bool is_mapping() const { return record().kind == Document::Kind::kMapping; }

  // The key of this value, or of the list that holds it.
  absl::string_view key() const { return key_ == 0 ? "" : document_->TextOf(key_); }
  // That key as a Node, so that it can be parsed or named in an error.
  Node KeyNode() const { return {document_, key_, 0}; }

  // The items of a list or the values of a mapping; other nodes have none.
  int size() const { return is_list() || is_mapping() ? static_cast<int>(record().size) : 0; }
  Iterator begin() const;
  Iterator end() const;
  // The items of a list, or else this node alone.
  std::vector<Node> OneOrMany() const;

  // The value under `name`, whatever its letter case and word separators.
  std::optional<Node> Find(absl::string_view name) const;

  // T is double, int, bool or absl::string_view.
  template <typename T>
  absl::StatusOr<T> As() const;
  absl::StatusOr<double> AsNumber(Gaps gaps) const;
  // This text as a path, relative to the document's folder.
  absl::StatusOr<std::filesystem::path> AsPath() const;

  const std::filesystem::path& file() const { return document_->file; }
  int line() const { return record().line; }
  std::string place() const;

  template <typename... Words>
  absl::Status Error(const Words&... words) const {
    return Invalid(Subject(), words...);
  }
  // "expected <wanted>, found <this>".
  absl::Status Expected(absl::string_view wanted) const;

 private:
  Node(const Document* document, uint32_t index, uint32_t key)
      : document_(document), index_(index), key_(key) {}

  const Document::Record& record() const { return document_->records[index_]; }
  std::string Subject() const;

  const Document* document_;
  uint32_t index_ = 0;
  uint32_t key_ = 0;
};

template <>
absl::StatusOr<double> Node::As() const;
template <>
absl::StatusOr<int> Node::As() const;
template <>
absl::StatusOr<bool> Node::As() const;
template <>
absl::StatusOr<absl::string_view> Node::As() const;

class Node::Iterator {
 public:
  Iterator(Node parent, uint32_t position) : parent_(parent), position_(position) {}

  Node operator*() const {
    if (parent_.is_mapping()) return {parent_.document_, position_ + 1, position_};
    return {parent_.document_, position_, parent_.key_};
  }
  void operator++() {
    const Node current = **this;
    position_ = current.index_ + current.record().span;
  }
  bool operator!=(const Iterator& other) const { return position_ != other.position_; }

 private:
  Node parent_;
  uint32_t position_;
};

inline Node::Iterator Node::begin() const { return {*this, index_ + 1}; }
inline Node::Iterator Node::end() const { return {*this, index_ + record().span}; }

// Whether two keys differ only in letter case and word separators, as keep_out and keepOut do.
bool SameKey(absl::string_view a, absl::string_view b);

// A mapping whose keys are fixed by a format.
class Fields {
 public:
  // Refuses anything but a mapping, a key that is not `known`, and two spellings of one key.
  static absl::StatusOr<Fields> Of(Node node, std::initializer_list<absl::string_view> known);
  // For a format that tolerates other keys: their values are added to `unknown`.
  static absl::StatusOr<Fields> Of(Node node, std::initializer_list<absl::string_view> known,
                                   std::vector<Node>& unknown);

  std::optional<Node> Find(absl::string_view name) const { return node_.Find(name); }
  absl::StatusOr<Node> Require(absl::string_view name) const;

  template <typename T>
  absl::StatusOr<T> Get(absl::string_view name) const {
    IRD_ASSIGN_OR_RETURN(const Node value, Require(name));
    return value.As<T>();
  }
  template <typename T>
  absl::StatusOr<T> Get(absl::string_view name, T fallback) const {
    const std::optional<Node> value = Find(name);
    return value ? value->As<T>() : fallback;
  }

 private:
  explicit Fields(Node node) : node_(node) {}

  Node node_;
};

// A list with a number for each of `names`, or a mapping of them in which those left out are 0.
absl::StatusOr<std::vector<double>> ReadTuple(Node node,
                                              std::initializer_list<absl::string_view> names,
                                              Gaps gaps = Gaps::kRefused);

}  // namespace ird::formats
