#include "client/formats/frame.h"

#include <array>
#include <numbers>

namespace ird::formats {

absl::StatusOr<v1::MapFrame> ReadFrame(const Fields& fields, Gaps yaw) {
  IRD_ASSIGN_OR_RETURN(const double resolution, fields.Get<double>("resolution"));
  if (resolution <= 0) return fields.Find("resolution")->Expected("metres per cell, above 0");
  v1::MapFrame frame;
  frame.set_resolution(resolution);
  const std::optional<Node> origin = fields.Find("origin");
  if (!origin) return frame;
  IRD_ASSIGN_OR_RETURN(const std::vector<double> pose, ReadTuple(*origin, {"x", "y", "yaw"}, yaw));
  if (std::isnan(pose[0] + pose[1])) return origin->Error("x and y must be finite");
  frame.mutable_origin()->set_x(pose[0]);
  frame.mutable_origin()->set_y(pose[1]);
  frame.mutable_origin()->set_yaw(pose[2]);
  return frame;
}

absl::StatusOr<double> ReadHeading(Node node) {
  constexpr std::array kPoints = {"east", "northeast", "north", "northwest",
                                  "west", "southwest", "south", "southeast"};
  for (size_t i = 0; i < kPoints.size(); ++i) {
    if (SameKey(node.As<absl::string_view>().value_or(""), kPoints[i]))
      return i * std::numbers::pi / 4;
  }
  // A larger number is most likely in degrees.
  const absl::StatusOr<double> radians = node.As<double>();
  if (radians.ok() && std::abs(*radians) <= 2 * std::numbers::pi) return *radians;
  return node.Expected("east, north, west, south, northeast and so on, or radians within ±2π");
}

}  // namespace ird::formats
