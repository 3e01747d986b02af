// Numbers separated by commas, semicolons or tabs, in rows of equal length.
#pragma once

#include <string>
#include <vector>

#include "client/formats/array.h"

namespace ird::formats {

// Gives an array of two axes. With `header`, the first row holds names and is put there.
absl::StatusOr<Array> ParseCsv(const std::filesystem::path& file, absl::string_view bytes,
                               Gaps gaps, std::vector<std::string>* header = nullptr);

}  // namespace ird::formats
