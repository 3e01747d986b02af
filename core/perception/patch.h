// A dense report of one window, as a perception stack makes it: obstacles, and the class of the
// ground as labels or as probabilities.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "core/perception/window.h"

namespace ird {

// A patch does not own its arrays. They are in the order of the window's cells, and any may be
// empty.
struct Patch {
  static constexpr uint8_t kNotSeen = 255;  // An OccupancyGrid's -1.
  static constexpr int kMostCells = 1 << 22;

  // Refusals name fields as the API's Patch message does.
  absl::Status Check() const;
  bool has_ground() const { return !labels.empty() || !probabilities.empty(); }

  Window window;
  absl::Span<const uint8_t> obstacles;  // From 0 to 100, or kNotSeen.
  std::vector<std::string> classes;
  absl::Span<const uint8_t> labels;       // An index into `classes`, or kNotSeen.
  absl::Span<const float> probabilities;  // By cell and class. NaN where nothing was seen.
};

}  // namespace ird
