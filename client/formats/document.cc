#include "client/formats/document.h"

#include <yaml.h>

#include <algorithm>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"

namespace ird::formats {
namespace {

using Kind = Document::Kind;

constexpr size_t kMaxDepth = 32;
constexpr int64_t kMaxAliasedSize = int64_t{1} << 24;  // Records plus bytes of text.

const char* Chars(const yaml_char_t* text) { return reinterpret_cast<const char*>(text); }

Kind KindOf(absl::string_view text, yaml_scalar_style_t style) {
  if (style == YAML_LITERAL_SCALAR_STYLE) return Kind::kBlockText;
  const bool null = text.empty() || text == "~" || absl::EqualsIgnoreCase(text, "null");
  return style == YAML_PLAIN_SCALAR_STYLE && null ? Kind::kNothing : Kind::kText;
}

bool IsCollection(Kind kind) { return kind == Kind::kList || kind == Kind::kMapping; }

// Grows a Document from libyaml's events.
class TreeBuilder {
 public:
  explicit TreeBuilder(Document& document) : document_(document), records_(document.records) {}

  absl::Status Take(const yaml_event_t& event) {
    line_ = static_cast<int>(event.start_mark.line) + 1;
    switch (event.type) {
      case YAML_SCALAR_EVENT:
        return AddText(event);
      case YAML_ALIAS_EVENT:
        return AddAlias(Chars(event.data.alias.anchor));
      case YAML_SEQUENCE_START_EVENT:
        return Open(Kind::kList, event.data.sequence_start.anchor);
      case YAML_MAPPING_START_EVENT:
        return Open(Kind::kMapping, event.data.mapping_start.anchor);
      case YAML_SEQUENCE_END_EVENT:
      case YAML_MAPPING_END_EVENT:
        return Close();
      default:
        return absl::OkStatus();
    }
  }

 private:
  template <typename... Words>
  absl::Status Error(int line, const Words&... words) const {
    return Invalid(Place(document_.file, line), words...);
  }

  // Starts a node: records its anchor, checks that it may appear here, and counts it in its parent.
  absl::Status Begin(Kind kind, const yaml_char_t* anchor) {
    if (anchor != nullptr) anchors_[Chars(anchor)] = records_.size();
    if (open_.empty()) {
      if (records_.empty() || kind == Kind::kNothing) return absl::OkStatus();
      return Error(line_, "a second document starts here; a file holds one");
    }
    Document::Record& parent = records_[open_.back()];
    const bool key = parent.kind == Kind::kMapping && parent.size % 2 == 0;
    if (key && IsCollection(kind)) return Error(line_, "a key must be text; put it in quotes");
    ++parent.size;
    return absl::OkStatus();
  }

  absl::Status AddText(const yaml_event_t& event) {
    const absl::string_view text(Chars(event.data.scalar.value), event.data.scalar.length);
    const Kind kind = KindOf(text, event.data.scalar.style);
    IRD_RETURN_IF_ERROR(Begin(kind, event.data.scalar.anchor));
    records_.push_back({kind, line_, 1, static_cast<uint32_t>(document_.text.size()),
                        static_cast<uint32_t>(text.size())});
    document_.text.append(text.data(), text.size());
    return absl::OkStatus();
  }

  absl::Status AddAlias(const std::string& anchor) {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end() || records_[found->second].span == 0) {
      return Error(line_, "the alias ", Quoted(anchor), " has no complete anchor before it");
    }
    const uint32_t first = found->second;
    IRD_RETURN_IF_ERROR(Begin(records_[first].kind, nullptr));
    for (uint32_t i = first; i < first + records_[first].span; ++i) {
      const Document::Record copy = records_[i];
      aliased_size_ += 1 + copy.size;
      if (aliased_size_ > kMaxAliasedSize)
        return Error(line_, "aliases repeat too much of the file");
      records_.push_back(copy);
    }
    return absl::OkStatus();
  }

  absl::Status Open(Kind kind, const yaml_char_t* anchor) {
    if (open_.size() == kMaxDepth) return Error(line_, "nested over ", kMaxDepth, " levels deep");
    IRD_RETURN_IF_ERROR(Begin(kind, anchor));
    open_.push_back(records_.size());
    records_.push_back({kind, line_, 0, 0, 0});
    return absl::OkStatus();
  }

  absl::Status Close() {
    const uint32_t index = open_.back();
    open_.pop_back();
    records_[index].span = records_.size() - index;
    if (records_[index].kind != Kind::kMapping) return absl::OkStatus();
    records_[index].size /= 2;
    absl::flat_hash_map<absl::string_view, int> lines;
    for (uint32_t key = index + 1; key < records_.size(); key += 1 + records_[key + 1].span) {
      const auto [first, fresh] = lines.emplace(document_.TextOf(key), records_[key].line);
      if (fresh) continue;
      return Error(records_[key].line, "the key ", Quoted(first->first),
                   " was already given on line ", first->second);
    }
    return absl::OkStatus();
  }

  Document& document_;
  std::vector<Document::Record>& records_;
  std::vector<uint32_t> open_;
  absl::flat_hash_map<std::string, uint32_t> anchors_;
  int64_t aliased_size_ = 0;
  int line_ = 0;
};

absl::Status SyntaxError(const std::filesystem::path& file, absl::string_view bytes,
                         const yaml_parser_t& parser) {
  if (parser.error == YAML_MEMORY_ERROR) return Invalid(Place(file), "out of memory");
  if (parser.error == YAML_READER_ERROR) {
    const absl::string_view before = bytes.substr(0, parser.problem_offset);
    const int line = 1 + static_cast<int>(std::count(before.begin(), before.end(), '\n'));
    return Invalid(Place(file, line), "not UTF-8 text: ", parser.problem);
  }
  std::string context;
  if (parser.context != nullptr) {
    context = absl::StrCat(", ", parser.context, " from line ", parser.context_mark.line + 1);
  }
  const int line = static_cast<int>(parser.problem_mark.line) + 1;
  // Quoting shows what an editor does not, such as a tab or a no-break space.
  const std::vector<absl::string_view> lines = Lines(bytes);
  if (line <= std::ssize(lines)) {
    const size_t start = std::max<size_t>(parser.problem_mark.column, 30) - 30;
    const absl::string_view text = lines[line - 1];
    absl::StrAppend(&context, ", in ", Quoted(text.substr(std::min(start, text.size()))));
    if (text.find('\t') < text.find_first_not_of(" \t")) {
      context += "; indent with spaces, not tabs";
    }
  }
  return Invalid(Place(file, line), "not valid YAML or JSON: ", parser.problem, context);
}

}  // namespace

absl::StatusOr<Document> ParseDocument(const std::filesystem::path& file, absl::string_view bytes) {
  yaml_parser_t parser;
  if (yaml_parser_initialize(&parser) == 0)
    return SyntaxError(file, bytes, {.error = YAML_MEMORY_ERROR});
  const absl::Cleanup delete_parser = [&parser] { yaml_parser_delete(&parser); };
  const char* start = bytes.empty() ? "" : bytes.data();  // libyaml takes no null pointer.
  yaml_parser_set_input_string(&parser, reinterpret_cast<const yaml_char_t*>(start), bytes.size());

  Document document{.file = file};
  TreeBuilder builder(document);
  for (bool ended = false; !ended;) {
    yaml_event_t event;
    if (yaml_parser_parse(&parser, &event) == 0) return SyntaxError(file, bytes, parser);
    const absl::Cleanup delete_event = [&event] { yaml_event_delete(&event); };
    IRD_RETURN_IF_ERROR(builder.Take(event));
    ended = event.type == YAML_STREAM_END_EVENT;
  }
  if (document.records.empty()) return Invalid(Place(file), "the file is empty");
  return document;
}

absl::StatusOr<Document> ReadDocument(const std::filesystem::path& file, const FileReader& read) {
  IRD_ASSIGN_OR_RETURN(const std::string bytes, read(file));
  return ParseDocument(file, bytes);
}

}  // namespace ird::formats
