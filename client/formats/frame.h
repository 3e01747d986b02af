// Reads a map's frame (its resolution and origin), and headings in that frame.
#pragma once

#include "client/formats/node.h"
#include "ird/v1/mdp.pb.h"

namespace ird::formats {

// From the keys `resolution` and `origin`, as a ROS map has them.
absl::StatusOr<v1::MapFrame> ReadFrame(const Fields& fields, Gaps yaw = Gaps::kRefused);

// Radians anticlockwise from the map frame's x axis, or a point of the compass, with x to the east.
absl::StatusOr<double> ReadHeading(Node node);

}  // namespace ird::formats
