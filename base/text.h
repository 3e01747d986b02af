// Makes text from users' files and from servers safe to show.
#pragma once

#include <string>

#include "absl/strings/string_view.h"

namespace ird {

bool IsUtf8(absl::string_view text);

// Spells out what a terminal would obey or hide: control characters and stray bytes as \xNN, and
// invisible characters, such as those that reverse the writing, as \uNNNN.
std::string Printable(absl::string_view text);

// The same in quotes, and cut short after `longest` characters.
std::string Quoted(absl::string_view text, int longest = 60);

void DropLastCharacter(std::string& text);

// In a terminal's columns.
int TextWidth(absl::string_view text);

}  // namespace ird
