// A controller to copy. It drives the simulated robot of simulation.h; put your own in its place.
// docs/robot.md stores the site and the posterior that it uses.
#include <ird/client.h>
#include <ird/control_stream.h>

#include <iostream>

#include "simulation.h"

namespace {

constexpr double kPatience = 60;  // Seconds that the robot waits for its way to clear.

absl::Status Drive(ird::ControlStream& stream, Robot& robot) {
  absl::Status trouble;
  for (double last_moved = robot.time(); robot.time() - last_moved < kPatience;) {
    ird::v1::ControlRequest report;
    *report.mutable_pose() = robot.pose();
    report.set_time(robot.time());
    report.set_waypoint_count(10);
    // Each patch replaces what was reported there before, so whatever has gone is cleared.
    *report.add_patches() = robot.Costmap();
    *report.add_patches() = robot.Segmentation();
    const absl::StatusOr<ird::v1::ControlResponse> reply = stream.Step(report);
    if (!reply.ok()) {
      trouble = reply.status();  // The stream keeps the report, and resumes by itself.
      robot.Halt();
      continue;
    }
    for (const auto& rejected : reply->rejected())
      std::cerr << "Left out: " << rejected.message() << '\n';
    if (reply->has_move()) {
      robot.Follow(reply->move());
      last_moved = robot.time();
      continue;
    }
    // People walk on, and a designer may answer, so it keeps asking.
    trouble = absl::AbortedError(reply->stop().message());
    robot.Halt();
    if (reply->stop().reason() == ird::v1::Stop::REASON_ARRIVED) return absl::OkStatus();
  }
  return trouble;
}

absl::Status Run() {
  const absl::StatusOr<ird::Client> client =
      ird::Client::Connect(ird::ClientOptions::FromEnvironment());
  if (!client.ok()) return client.status();
  ird::v1::PlanRouteRequest task;
  task.set_mdp("mdps/workshop");
  task.mutable_reward()->set_posterior("posteriors/workshop");
  task.mutable_goal_pose()->set_x(22);
  task.mutable_goal_pose()->set_y(12);
  task.set_goal_tolerance(0.1);
  task.set_robot_radius(0.3);
  ird::ControlStream stream(client->WithTimeout(absl::Milliseconds(500)), task);
  Robot robot;
  absl::Status status = Drive(stream, robot);
  if (status.ok()) robot.PrintSummary();
  return status;
}

}  // namespace

int main() {
  const absl::Status status = Run();
  if (!status.ok()) std::cerr << "Gave up: " << status.message() << '\n';
  return status.ok() ? 0 : 1;
}
