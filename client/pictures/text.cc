#include "client/pictures/text.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "google/protobuf/stubs/common.h"

namespace ird::pictures {
namespace {

bool IsContinuation(char byte) { return (byte & 0xC0) == 0x80; }

bool IsPrintable(absl::string_view character) {
  const bool control = character < " " || (character >= "\x7f" && character < "\u00a0");
  const bool noncharacter = character == "\xef\xbf\xbe" || character == "\xef\xbf\xbf";
  return !control && !noncharacter &&
         google::protobuf::internal::IsStructurallyValidUTF8(character.data(), character.size());
}

}  // namespace

std::string Printable(absl::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const size_t size =
        std::find_if_not(text.begin() + 1, text.end(), IsContinuation) - text.begin();
    const absl::string_view character = text.substr(0, size);
    if (IsPrintable(character)) {
      shown.append(character.data(), size);
    } else {
      for (const unsigned char byte : character) absl::StrAppendFormat(&shown, "\\x%02x", byte);
    }
    text.remove_prefix(size);
  }
  return shown;
}

void DropLastCharacter(std::string& text) {
  while (text.size() > 1 && IsContinuation(text.back())) text.pop_back();
  text.pop_back();
}

int TextWidth(absl::string_view text) {
  return text.size() - std::ranges::count_if(text, IsContinuation);
}

}  // namespace ird::pictures
