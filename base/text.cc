#include "base/text.h"

#include <utf8proc.h>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"

namespace ird {
namespace {

struct Character {
  absl::string_view bytes;
  int32_t code = -1;  // Negative for a byte that is not UTF-8.
};

Character TakeCharacter(absl::string_view& text) {
  Character character;
  const auto size = utf8proc_iterate(reinterpret_cast<const uint8_t*>(text.data()),
                                     std::ssize(text), &character.code);
  character.bytes = text.substr(0, size > 0 ? size : 1);
  text.remove_prefix(character.bytes.size());
  return character;
}

bool IsVisible(int32_t code) {
  if (code == 0x200C || code == 0x200D) return true;   // Joiners, which some scripts need.
  if (code == 0xFFFE || code == 0xFFFF) return false;  // Not allowed in XML, and so in SVG.
  const utf8proc_category_t category = utf8proc_category(code);
  return category != UTF8PROC_CATEGORY_CC && category != UTF8PROC_CATEGORY_CF &&
         category != UTF8PROC_CATEGORY_ZL && category != UTF8PROC_CATEGORY_ZP;
}

}  // namespace

bool IsUtf8(absl::string_view text) {
  while (!text.empty()) {
    if (TakeCharacter(text).code < 0) return false;
  }
  return true;
}

std::string Printable(absl::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const auto [bytes, code] = TakeCharacter(text);
    if (code >= 0 && IsVisible(code)) {
      absl::StrAppend(&shown, bytes);
    } else if (bytes.size() == 1) {
      absl::StrAppendFormat(&shown, "\\x%02x", static_cast<uint8_t>(bytes[0]));
    } else {
      absl::StrAppendFormat(&shown, "\\u%04x", code);
    }
  }
  return shown;
}

std::string Quoted(absl::string_view text, int longest) {
  absl::string_view rest = text;
  for (int i = 0; i < longest && !rest.empty(); ++i) TakeCharacter(rest);
  text.remove_suffix(rest.size());
  return absl::StrCat("\"", Printable(absl::StrReplaceAll(text, {{"\"", "\\\""}, {"\\", "\\\\"}})),
                      rest.empty() ? "\"" : "...\"");
}

void DropLastCharacter(std::string& text) {
  while (text.size() > 1 && (text.back() & 0xC0) == 0x80) text.pop_back();
  text.pop_back();
}

int TextWidth(absl::string_view text) {
  int width = 0;
  while (!text.empty()) {
    const int32_t code = TakeCharacter(text).code;
    width += code < 0 ? 1 : utf8proc_charwidth(code);
  }
  return width;
}

}  // namespace ird
