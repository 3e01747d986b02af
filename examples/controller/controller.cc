// A simulated robot that crosses the example site and meets a spill that is on no map.
// docs/robot.md stores the site and the posterior that it uses.
#include <ird/client.h>
#include <ird/control_stream.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <vector>

namespace {

using ird::v1::Pose;

constexpr double kRobotRadius = 0.3;  // All lengths are in metres.
constexpr double kSpillRadius = 0.6;
constexpr double kSensorRange = 1.5;
constexpr double kSensorGrain = 0.025;

Pose At(double x, double y) {
  Pose pose;
  pose.set_x(x);
  pose.set_y(y);
  return pose;
}

double Distance(const Pose& a, const Pose& b) { return std::hypot(a.x() - b.x(), a.y() - b.y()); }

// Stands in for the robot's perception: it reports each point of the spill once, when in range.
class SpillSensor {
 public:
  explicit SpillSensor(const Pose& centre) {
    const int steps = std::lround(kSpillRadius / kSensorGrain);
    for (int i = -steps; i <= steps; ++i) {
      for (int j = -steps; j <= steps; ++j) {
        const Pose point = At(centre.x() + i * kSensorGrain, centre.y() + j * kSensorGrain);
        if (Distance(point, centre) <= kSpillRadius) unseen_.push_back(point);
      }
    }
  }

  void Sense(const Pose& robot, ird::v1::ControlRequest& report) {
    const auto seen = std::partition(unseen_.begin(), unseen_.end(), [&](const Pose& point) {
      return Distance(point, robot) > kSensorRange;
    });
    for (auto point = seen; point != unseen_.end(); ++point) {
      ird::v1::CellChange& change = *report.add_changes();
      *change.mutable_pose() = *point;
      (*change.mutable_features())["spill"] = 1;
    }
    unseen_.erase(seen, unseen_.end());
  }

 private:
  std::vector<Pose> unseen_;
};

absl::Status Drive(const ird::Client& client) {
  ird::v1::PlanRouteRequest task;
  task.set_mdp("mdps/workshop");
  task.mutable_reward()->set_posterior("posteriors/workshop");
  task.set_robot_radius(kRobotRadius);
  *task.mutable_start_pose() = At(2, 2);
  *task.mutable_goal_pose() = At(22, 12);

  ird::ControlStream stream(client, task);
  ird::v1::ControlRequest preview;
  preview.set_waypoint_count(10'000);
  const absl::StatusOr<ird::v1::ControlResponse> course = stream.Step(preview);
  if (!course.ok()) return course.status();
  if (course->has_stop()) return absl::AbortedError(course->stop().message());
  const Pose spill = course->move().poses(course->move().poses_size() / 2);
  SpillSensor sensor(spill);

  Pose robot = task.start_pose();
  int replans = 0;
  double driven = 0;
  double clearance = INFINITY;
  while (true) {  // A real controller does this at each tick.
    ird::v1::ControlRequest report;
    *report.mutable_pose() = robot;
    sensor.Sense(robot, report);
    const absl::StatusOr<ird::v1::ControlResponse> reply = stream.Step(report);
    if (!reply.ok()) return reply.status();
    if (reply->stop().reason() == ird::v1::Stop::REASON_ARRIVED) break;
    if (reply->has_stop()) return absl::AbortedError(reply->stop().message());

    replans += reply->replanned() ? 1 : 0;
    driven += Distance(robot, reply->move().poses(0));
    robot = reply->move().poses(0);
    clearance = std::min(clearance, Distance(robot, spill) - kSpillRadius - kRobotRadius);
  }
  std::cout.precision(2);
  std::cout << std::fixed << "Arrived after " << driven << " m and " << replans
            << " replans, clear of the spill by " << clearance << " m\n";
  return clearance > -kSensorGrain ? absl::OkStatus() : absl::InternalError("drove into the spill");
}

}  // namespace

int main() {
  const absl::StatusOr<ird::Client> client =
      ird::Client::Connect(ird::ClientOptions::FromEnvironment());
  const absl::Status status = client.ok() ? Drive(*client) : client.status();
  if (!status.ok()) std::cerr << "Stopped: " << status.message() << '\n';
  return status.ok() ? 0 : 1;
}
