// NumPy's .npy files, versions 1 to 3: booleans, integers and floats in either byte and axis order.
#pragma once

#include "client/formats/array.h"

namespace ird::formats {

bool IsNpy(absl::string_view bytes);

absl::StatusOr<Array> ParseNpy(const std::filesystem::path& file, absl::string_view bytes,
                               Gaps gaps);

}  // namespace ird::formats
