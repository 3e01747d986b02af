// Makes text from users' files and from servers safe to show.
#pragma once

#include <string>

#include "absl/strings/string_view.h"

namespace ird::pictures {

// Spells out as \xNN the bytes of control characters, which a terminal would obey, and those that
// are not UTF-8, which Cairo would refuse.
std::string Printable(absl::string_view text);

void DropLastCharacter(std::string& text);

// In characters.
int TextWidth(absl::string_view text);

}  // namespace ird::pictures
