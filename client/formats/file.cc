#include "client/formats/file.h"

#include <cerrno>
#include <cmath>
#include <cstring>
#include <fstream>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"

namespace ird::formats {

absl::StatusOr<std::string> ReadFile(const std::filesystem::path& file) {
  std::error_code error;
  const auto type = std::filesystem::status(file, error).type();
  if (error) return Invalid(Place(file), error.message());
  const bool regular = type == std::filesystem::file_type::regular;
  if (!regular && type != std::filesystem::file_type::fifo) {
    return Invalid(Place(file), "this is a folder or a device, not a file");
  }
  std::ifstream stream(file, std::ios::binary);
  if (!stream) return Invalid(Place(file), std::strerror(errno));

  // A pipe has no size, so it is read until it ends or passes the limit.
  const uintmax_t step = regular ? std::filesystem::file_size(file, error) + 1 : 1 << 20;
  std::string bytes;
  while (stream) {
    const size_t size = bytes.size();
    if (size + step > kMaxFileBytes) return Invalid(Place(file), "a file must be under 1 GiB");
    bytes.resize(size + step);
    stream.read(&bytes[size], static_cast<std::streamsize>(step));
    bytes.resize(size + stream.gcount());
  }
  if (stream.bad()) return Invalid(Place(file), std::strerror(errno));
  return bytes;
}

absl::Status WriteFile(const std::filesystem::path& file, absl::string_view bytes) {
  std::ofstream stream(file, std::ios::binary);
  stream.write(bytes.data(), std::ssize(bytes));
  stream.close();
  if (stream) return absl::OkStatus();
  return absl::UnknownError(absl::StrCat("cannot write ", Place(file), ": ", std::strerror(errno)));
}

std::string Place(const std::filesystem::path& file, int line) {
  const std::string name = Printable(file.native());
  return line > 0 ? absl::StrCat(name, ":", line) : name;
}

absl::string_view WithoutByteOrderMark(absl::string_view text) {
  return absl::StripPrefix(text, "\xEF\xBB\xBF");
}

std::vector<absl::string_view> Lines(absl::string_view text) {
  std::vector<absl::string_view> lines;
  for (text = WithoutByteOrderMark(text); !text.empty();) {
    lines.push_back(text.substr(0, text.find_first_of("\r\n")));
    text.remove_prefix(lines.back().size());
    absl::ConsumePrefix(&text, "\r");
    absl::ConsumePrefix(&text, "\n");
  }
  return lines;
}

std::optional<double> ParseNumber(absl::string_view text, Gaps gaps) {
  if (absl::EqualsIgnoreCase(text, ".nan")) text = "nan";  // YAML's spelling.
  double value = 0;
  if (!absl::SimpleAtod(text, &value) || !IsAllowed(value, gaps)) return std::nullopt;
  return value;
}

bool HasExtension(const std::filesystem::path& file, absl::string_view extension) {
  return absl::EndsWithIgnoreCase(file.native(), extension);
}

}  // namespace ird::formats
