#include "client/cli/arguments/trip_flags.h"

#include <cmath>
#include <limits>

#include "absl/strings/str_join.h"
#include "client/cli/shell/output.h"

namespace ird::cli {
namespace {

std::string Joined(const std::vector<double>& numbers) {
  return absl::StrJoin(numbers, ",", [](std::string* text, double n) { *text += Exact(n); });
}

}  // namespace

void TripFlags::Declare(Flags& flags, bool required) {
  const Flag from = flags.Add("--from X,Y", &from_,
                              "The start: in metres where the map has a frame, otherwise a cell");
  const Flag to = flags.Add("--to X,Y", &to_, "The goal; in metres, a yaw in radians may follow");
  flags.Add("--radius R", &radius_,
            "The robot's: in metres where the map has a frame, otherwise in cells (default 0)");
  flags.Add("--cells", &cells_,
            "Take --from and --to as column and row, counted from the top left");
  if (required) {
    from.Required();
    to.Required();
  } else {
    from.Needs(to);
    to.Needs(from);
  }
}

std::string TripFlags::Typed() const {
  return absl::StrCat("--from=", Joined(from_), " --to=", Joined(to_), cells_ ? " --cells" : "",
                      radius_ > 0 ? " --radius=" + Exact(radius_) : "");
}

absl::Status TripFlags::ReadPose(absl::string_view flag, const std::vector<double>& numbers,
                                 v1::Pose& pose) {
  if (numbers.size() != 2 && numbers.size() != 3) {
    return Invalid(flag, "is ", Joined(numbers), ", but must be X,Y or X,Y,YAW");
  }
  pose.set_x(numbers[0]);
  pose.set_y(numbers[1]);
  if (numbers.size() == 3) pose.set_yaw(numbers[2]);
  return absl::OkStatus();
}

absl::Status TripFlags::ReadCell(absl::string_view flag, const std::vector<double>& numbers,
                                 v1::Cell& cell) {
  const auto whole = [](double number) {
    return number == std::floor(number) && std::abs(number) <= std::numeric_limits<int>::max();
  };
  if (numbers.size() != 2 || !whole(numbers[0]) || !whole(numbers[1])) {
    return Invalid(flag, "is ", Joined(numbers), ", but a cell is two whole numbers, COLUMN,ROW");
  }
  cell.set_x(static_cast<int>(numbers[0]));
  cell.set_y(static_cast<int>(numbers[1]));
  return absl::OkStatus();
}

}  // namespace ird::cli
