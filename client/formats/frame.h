// Where a grid lies in the map frame, as ROS maps and typed worlds both write it.
#pragma once

#include "client/formats/node.h"
#include "ird/v1/mdp.pb.h"

namespace ird::formats {

// Reads `resolution` and `origin`, which is [x, y, yaw] or a mapping of those, and 0 when absent.
absl::StatusOr<v1::MapFrame> ReadFrame(const Fields& fields);

}  // namespace ird::formats
