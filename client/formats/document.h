// A YAML or JSON file as a tree whose nodes know their lines. It is stored flat, since a converted
// world holds millions of numbers.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "client/formats/file.h"

namespace ird::formats {

struct Document {
  enum class Kind : uint8_t { kNothing, kText, kBlockText, kList, kMapping };

  // A list is followed by its items, and a mapping by each key and its value.
  struct Record {
    Kind kind;
    int line;
    uint32_t span;    // The number of records in its subtree, itself included.
    uint32_t offset;  // Into `text`.
    uint32_t size;    // The length of its text, or the number of its items or keys.
  };

  absl::string_view TextOf(uint32_t index) const {
    return absl::string_view(text).substr(records[index].offset, records[index].size);
  }

  std::filesystem::path file;
  std::vector<Record> records;  // Never empty: the first is the root.
  std::string text;
};

// Refuses repeated keys, and aliases that would make the tree far larger than the file.
absl::StatusOr<Document> ParseDocument(const std::filesystem::path& file, absl::string_view bytes);

absl::StatusOr<Document> ReadDocument(const std::filesystem::path& file, const FileReader& read);

}  // namespace ird::formats
