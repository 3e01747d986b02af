// Makes text from users' files and from servers safe to show.
#pragma once

#include <string>

#include "absl/strings/string_view.h"

namespace ird {

bool IsUtf8(absl::string_view text);

// Escapes what a terminal would interpret or hide: control characters and invalid bytes as \xNN,
// and invisible characters, such as bidirectional overrides, as \uNNNN.
std::string Printable(absl::string_view text);

// Like Printable, but in quotes, and cut short after `longest` characters.
std::string Quoted(absl::string_view text, int longest = 60);

// Removes the last UTF-8 character. `text` must not be empty.
void DropLastCharacter(std::string& text);

// The number of terminal columns that `text` takes.
int TextWidth(absl::string_view text);

}  // namespace ird
