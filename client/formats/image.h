// Map images as grey levels, decoded by the library and the calls that Nav2 uses.
#pragma once

#include <cstdint>
#include <vector>

#include "client/formats/file.h"

namespace ird::formats {

struct GreyImage {
  int width = 0;
  int height = 0;
  std::vector<uint8_t> grey;   // Row by row from the top.
  std::vector<uint8_t> alpha;  // 255 is opaque. Empty where the image has none.
  std::vector<bool> coloured;  // Empty where the image is all grey.
};

// Whether `bytes` start as a PGM, PPM, PBM, PNG or BMP image does. Nothing else is ever decoded.
bool IsImage(absl::string_view bytes);

absl::StatusOr<GreyImage> DecodeImage(const std::filesystem::path& file, absl::string_view bytes);

}  // namespace ird::formats
