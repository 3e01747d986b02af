#include "client/formats/source_map.h"

#include <utility>

#include "absl/strings/strip.h"
#include "base/status.h"

namespace ird::formats {

void SourceMap::Add(std::string field, std::string place) {
  places_.insert_or_assign(std::move(field), std::move(place));
}

std::string SourceMap::Find(absl::string_view field) const {
  while (true) {
    if (const auto found = places_.find(field); found != places_.end()) return found->second;
    if (field.empty()) return "";
    const size_t last = field.find_last_of(".[");
    field = field.substr(0, last == absl::string_view::npos ? 0 : last);
  }
}

absl::Status SourceMap::Locate(absl::string_view request_field, absl::Status refusal) const {
  const std::string blamed = PayloadOf(refusal, kFieldKey);
  absl::string_view field = blamed;
  if (!absl::ConsumePrefix(&field, request_field) ||
      !(field.empty() || absl::ConsumePrefix(&field, ".")))
    return refusal;
  const std::string place = Find(field);
  if (place.empty()) return refusal;
  // The message starts with the field, of which the file knows only the end.
  const absl::string_view words = absl::StripPrefix(
      absl::StripPrefix(absl::StripPrefix(refusal.message(), request_field), "."), ": ");
  return Reword(refusal, place, ": ", words);
}

}  // namespace ird::formats
