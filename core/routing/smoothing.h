// Turns a way that a search found into a smooth path at any angle.
#pragma once

#include <vector>

#include "core/routing/lines.h"

namespace ird {

// A polyline with pinned points, which smoothing may not move. Its two ends always count as pinned.
struct Way {
  void Add(const Point& point, bool pin = false) {
    if (points.empty() || (points.back() - point).squaredNorm() > 1e-12) {
      points.push_back(point);
      pinned.push_back(0);
    }
    pinned.back() |= int{pin};
  }

  Polyline points;
  std::vector<uint8_t> pinned;
};

// Shortcuts the way: drops points wherever a clear, straight line past them has no more weight.
// Pins both ends of any piece that is not clear, such as a robot's way out of a wall.
Way Straighten(const SensedMap& map, const Way& way);

// Bends a straightened way towards the least weight and curvature. Pieces that were clear stay so.
Polyline Smooth(const SensedMap& map, Way way);

}  // namespace ird
