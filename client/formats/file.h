// Files and their text: getting the bytes, and saying where in them something is wrong.
#pragma once

#include <cmath>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "base/status.h"
#include "base/text.h"

namespace ird::formats {

inline constexpr int64_t kMaxFileBytes = int64_t{1} << 30;
inline constexpr int64_t kMaxCells = int64_t{1} << 26;   // Of a map or an image.
inline constexpr int64_t kMaxValues = int64_t{1} << 27;  // Of an array, or of a world's features.

// Returns a file's bytes. Readers open every file through one of these, so that the files need not
// be on disk.
using FileReader = std::function<absl::StatusOr<std::string>(const std::filesystem::path&)>;

// The FileReader for the disk. It takes regular files and pipes.
absl::StatusOr<std::string> ReadFile(const std::filesystem::path& file);

absl::Status WriteFile(const std::filesystem::path& file, absl::string_view bytes);

// "FILE:LINE", or "FILE" for line 0.
std::string Place(const std::filesystem::path& file, int line = 0);

absl::string_view WithoutByteOrderMark(absl::string_view text);

// The lines of UTF-8 text, however they are ended.
std::vector<absl::string_view> Lines(absl::string_view text);

// Whether NaN may stand where there is no data, as it may in a grid's layers.
enum class Gaps { kRefused, kAllowed };

inline bool IsAllowed(double value, Gaps gaps) {
  return std::isfinite(value) || (gaps == Gaps::kAllowed && std::isnan(value));
}

// Parses a finite number, or NaN if `gaps` allows it. Returns nothing for any other text.
std::optional<double> ParseNumber(absl::string_view text, Gaps gaps = Gaps::kRefused);

// Whether the name of `file` ends in `extension` (".npy"), in any letter case.
bool HasExtension(const std::filesystem::path& file, absl::string_view extension);

}  // namespace ird::formats
