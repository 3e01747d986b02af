// The flags that say where a robot goes, and how large it is.
#pragma once

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "base/status.h"
#include "client/cli/shell/flags.h"
#include "ird/v1/mdp.pb.h"

namespace ird::cli {

// --from, --to, --radius and --cells. Places are in metres where the map has a frame.
class TripFlags {
 public:
  void Declare(Flags& flags, bool required);

  bool given() const { return !from_.empty(); }
  double radius() const { return radius_; }
  // The flags as text for a command line, to suggest another command for the same trip.
  std::string Typed() const;

  // Sets the start, the goal and the radius of a PlanRouteRequest, or of another request with the
  // same fields.
  template <typename Request>
  absl::Status Fill(Request& request, bool has_frame) const {
    request.set_robot_radius(radius_);
    if (InMetres(has_frame)) {
      IRD_RETURN_IF_ERROR(ReadPose("--from", from_, *request.mutable_start_pose()));
      return ReadPose("--to", to_, *request.mutable_goal_pose());
    }
    IRD_RETURN_IF_ERROR(ReadCell("--from", from_, *request.mutable_start()));
    return ReadCell("--to", to_, *request.mutable_goal());
  }

  // Reads the value of another flag, such as --via, in the same units as --from and --to.
  absl::Status ReadPlace(absl::string_view flag, const std::vector<double>& numbers, bool has_frame,
                         v1::Place& place) const {
    return InMetres(has_frame) ? ReadPose(flag, numbers, *place.mutable_pose())
                               : ReadCell(flag, numbers, *place.mutable_cell());
  }

 private:
  bool InMetres(bool has_frame) const { return has_frame && !cells_; }
  static absl::Status ReadPose(absl::string_view flag, const std::vector<double>& numbers,
                               v1::Pose& pose);
  static absl::Status ReadCell(absl::string_view flag, const std::vector<double>& numbers,
                               v1::Cell& cell);

  std::vector<double> from_;
  std::vector<double> to_;
  double radius_ = 0;
  bool cells_ = false;
};

}  // namespace ird::cli
