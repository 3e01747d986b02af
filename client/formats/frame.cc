#include "client/formats/frame.h"

namespace ird::formats {

absl::StatusOr<v1::MapFrame> ReadFrame(const Fields& fields) {
  IRD_ASSIGN_OR_RETURN(const double resolution, fields.Get<double>("resolution"));
  if (resolution <= 0) return fields.Find("resolution")->Expected("metres per cell, above 0");
  v1::MapFrame frame;
  frame.set_resolution(resolution);
  const std::optional<Node> origin = fields.Find("origin");
  if (!origin) return frame;
  IRD_ASSIGN_OR_RETURN(const std::vector<double> pose,
                       ReadTuple<double>(*origin, {"x", "y", "yaw"}));
  frame.mutable_origin()->set_x(pose[0]);
  frame.mutable_origin()->set_y(pose[1]);
  frame.mutable_origin()->set_yaw(pose[2]);
  return frame;
}

}  // namespace ird::formats
