#include "client/formats/source_map.h"

#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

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
  absl::string_view message = refusal.message();
  if (!absl::ConsumePrefix(&message, request_field)) return refusal;
  absl::string_view field;
  if (absl::ConsumePrefix(&message, ".")) {
    field = message.substr(0, message.find(": "));
  } else if (!absl::ConsumePrefix(&message, ": ")) {
    return refusal;
  }
  const std::string place = Find(field);
  if (place.empty()) return refusal;
  return {refusal.code(), absl::StrCat(place, ": ", message)};
}

}  // namespace ird::formats
