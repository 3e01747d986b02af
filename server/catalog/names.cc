#include "server/catalog/names.h"

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "base/status.h"
#include "base/text.h"

namespace ird::server {
namespace {

constexpr absl::string_view kIdRule =
    "1 to 63 lower-case letters, digits and hyphens, with no hyphen at either end";

bool IsId(absl::string_view id) {
  return !id.empty() && id.size() <= 63 && id.front() != '-' && id.back() != '-' &&
         absl::c_all_of(id, [](char letter) {
           return absl::ascii_islower(letter) || absl::ascii_isdigit(letter) || letter == '-';
         });
}

// Takes the name of a resource of `collection` off the front of `text`.
bool ConsumeName(const Collection& collection, absl::string_view& text) {
  if (collection.parent != nullptr &&
      !(ConsumeName(*collection.parent, text) && absl::ConsumePrefix(&text, "/"))) {
    return false;
  }
  if (!absl::ConsumePrefix(&text, collection.id) || !absl::ConsumePrefix(&text, "/")) return false;
  const absl::string_view id = text.substr(0, text.find('/'));
  text.remove_prefix(id.size());
  return IsId(id);
}

std::string Pattern(const Collection& collection) {
  return collection.Prefix(collection.parent != nullptr ? Pattern(*collection.parent) : "") + "ID";
}

}  // namespace

std::string Collection::Prefix(absl::string_view parent_name) const {
  return absl::StrCat(parent_name, parent_name.empty() ? "" : "/", id, "/");
}

absl::Status Collection::CheckName(absl::string_view name, absl::string_view field) const {
  if (name.empty()) return Invalid(field, "is missing; give a name of the form ", Pattern(*this));
  absl::string_view rest = name;
  if (ConsumeName(*this, rest) && rest.empty()) return absl::OkStatus();
  return Invalid(field, Quoted(name, 160), " must have the form ", Pattern(*this),
                 ", where an ID is ", kIdRule);
}

absl::StatusOr<std::string> Collection::NewName(absl::string_view parent_name,
                                                absl::string_view resource_id,
                                                absl::string_view field) const {
  if (!IsId(resource_id)) return Invalid(field, Quoted(resource_id, 160), " must be ", kIdRule);
  return absl::StrCat(Prefix(parent_name), resource_id);
}

}  // namespace ird::server
