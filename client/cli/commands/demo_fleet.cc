// ird demo fleet: robots meet a spill, a person answers once, and the fleet goes on.
#include <cmath>
#include <iostream>

#include "absl/strings/str_format.h"
#include "client/cli/reports/fleet_report.h"
#include "client/cli/shell/command.h"
#include "client/cli/shell/output.h"
#include "client/cli/shell/temporary_resources.h"
#include "client/pictures/pictures.h"
#include "ird/control_stream.h"

namespace ird::cli {
namespace {

// In metres.
constexpr double kCell = 0.1, kWidth = 20, kHeight = 12, kRadius = 0.25;
constexpr double kSensorRange = 3.5;
constexpr double kSpillLeft = 9.2, kSpillRight = 10.8, kDoorLow = 4.5, kDoorHigh = 7.5;
constexpr int kRobots = 20;
constexpr int kCellsPerStep = 2;
constexpr char kGoing[] = "going on";

// Two rooms of shelves, and one door between them.
v1::Mdp DrawHall() {
  v1::Mdp hall;
  v1::Grid& grid = *hall.mutable_grid();
  grid.set_diagonal(true);
  grid.mutable_frame()->set_resolution(kCell);
  for (int row = 0; row < std::lround(kHeight / kCell); ++row) {
    std::string& cells = *grid.add_rows();
    for (int column = 0; column < std::lround(kWidth / kCell); ++column) {
      const double across = std::abs((column + 0.5) * kCell - kWidth / 2),
                   up = std::abs((row + 0.5) * kCell - kHeight / 2);
      const bool wall = across > kWidth / 2 - 0.2 || up > kHeight / 2 - 0.2 ||
                        (across < 0.2 && up > (kDoorHigh - kDoorLow) / 2);
      const bool shelf =
          across > 5 && across < 7.5 && (std::abs(up - 1.3) < 0.3 || std::abs(up - 3.8) < 0.3);
      cells += wall || shelf ? '#' : '.';
    }
  }
  v1::Terrain& floor = *grid.add_terrains();
  floor.set_symbol(".");
  (*floor.mutable_features())["concrete"] = 1;
  v1::Terrain& wall = *grid.add_terrains();
  wall.set_symbol("#");
  wall.set_blocked(true);
  return hall;
}

v1::Pose PoseAt(double x, double y) {
  v1::Pose pose;
  pose.set_x(x);
  pose.set_y(y);
  return pose;
}

v1::Patch Spill() {
  v1::Patch patch;
  patch.mutable_frame()->set_resolution(kCell);
  *patch.mutable_frame()->mutable_origin() = PoseAt(kSpillLeft, kDoorLow);
  patch.set_width(static_cast<int>(std::lround((kSpillRight - kSpillLeft) / kCell)));
  patch.set_height(static_cast<int>(std::lround((kDoorHigh - kDoorLow) / kCell)));
  patch.add_classes("spill");
  patch.mutable_labels()->assign(patch.width() * patch.height(), 0);
  return patch;
}

struct Robot {
  ControlStream stream;
  v1::Pose pose;
  int pace = 1;  // Ticks between its steps.
  bool has_seen = false;
  std::optional<v1::Stop::Reason> stopped;
  pictures::Path trail;
};

// Even robots go east, and odd ones west.
Robot Launch(const Client& client, const std::string& deployment, int number) {
  const int lane = number / 2;
  const double side = number % 2 == 0 ? 1 : kWidth - 1, y = 1.05 + 1.1 * lane;
  v1::PlanRouteRequest task;
  task.set_deployment(deployment);
  task.set_robot(absl::StrFormat("robot-%02d", number + 1));
  task.set_robot_radius(kRadius);
  task.set_goal_tolerance(0.1);
  *task.mutable_goal_pose() = PoseAt(kWidth - side, kHeight - y);
  return {ControlStream(client, task), PoseAt(side, y), number % 5 < 2 ? 8 : 1};
}

absl::Status Step(Robot& robot) {
  v1::ControlRequest report;
  *report.mutable_pose() = robot.pose;
  report.set_waypoint_count(kCellsPerStep);
  const bool sees =
      std::hypot(robot.pose.x() - kWidth / 2, robot.pose.y() - kHeight / 2) < kSensorRange;
  if (sees && !std::exchange(robot.has_seen, true)) *report.add_patches() = Spill();
  IRD_ASSIGN_OR_RETURN(const v1::ControlResponse reply, robot.stream.Step(report));
  robot.stopped = reply.has_stop() ? std::optional(reply.stop().reason()) : std::nullopt;
  for (int i = 0; i < reply.move().poses_size(); ++i) {
    robot.trail.cells.push_back(reply.move().cells(i));
    robot.pose = robot.trail.poses.emplace_back(reply.move().poses(i));
  }
  return absl::OkStatus();
}

// Steps each robot until it stops or `ticks` have passed. Returns the robots' trails.
absl::StatusOr<std::vector<pictures::Path>> Drive(std::vector<Robot>& robots, int ticks) {
  for (Robot& robot : robots) {
    if (robot.trail.cells.size() > 1) robot.trail = {"", {robot.trail.cells.back()}, {robot.pose}};
    robot.stopped.reset();
  }
  for (int tick = 0; tick < ticks; ++tick) {
    for (Robot& robot : robots) {
      if (!robot.stopped && tick % robot.pace == 0) IRD_RETURN_IF_ERROR(Step(robot));
    }
  }
  // An empty path comes first, so that moving robots always get the first colour.
  std::vector<pictures::Path> trails = {{kGoing}};
  for (Robot& robot : robots) {
    robot.trail.label =
        robot.stopped == v1::Stop::REASON_UNFAMILIAR ? "stopped by the fence" : kGoing;
    trails.push_back(robot.trail);
  }
  return trails;
}

class FleetDemo : public Command {
  void Declare(Flags& flags) override {
    AddPictureFlag(flags, "--picture", &picture_, "Draw the story");
  }

  absl::Status Run(Session& session) override {
    session_ = &session;
    hall_ = DrawHall();
    IRD_ASSIGN_OR_RETURN(const Client client, session.ConnectOrStart());
    TemporaryResources scratch(client);
    v1::ProxyReward prices;
    (*prices.mutable_weights()->mutable_values())["concrete"] = -1;
    IRD_ASSIGN_OR_RETURN(const std::string world, scratch.Store(hall_));
    IRD_ASSIGN_OR_RETURN(const std::string proxy, scratch.Store(world, prices));
    IRD_ASSIGN_OR_RETURN(const std::string posterior, scratch.Infer({proxy}));
    IRD_ASSIGN_OR_RETURN(const std::string deployment, scratch.Deploy(world, posterior));
    std::vector<Robot> robots;
    robots.reserve(kRobots);
    for (int number = 0; number < kRobots; ++number)
      robots.push_back(Launch(client, deployment, number));

    Tell("1. ", kRobots,
         " robots cross a hall where only concrete has a price. Each in turn sees a spill in the "
         "one door.");
    IRD_ASSIGN_OR_RETURN(auto trails, Drive(robots, 2000));
    IRD_ASSIGN_OR_RETURN(const auto met, client.ListEncounters(deployment));
    areas_ = AreasOf({}, met.encounters());
    Show("1. A spill closes the only door", trails, robots);
    Tell("The operator sees one line, from `ird encounters`:");
    if (!session.json()) PrintEncounters(met, hall_.grid());

    Tell(
        "\n2. They answer once: `ird ask --deployment hall --price 'spill=2*concrete' --yes`. No "
        "stream is reopened.");
    v1::AnswerRequest answer;
    answer.set_deployment(deployment);
    v1::Price& price = *answer.add_prices();
    price.set_feature("spill");
    price.set_value(2);
    price.set_times_feature("concrete");
    IRD_ASSIGN_OR_RETURN(const v1::AnswerResponse published, scratch.Answer(answer));
    IRD_ASSIGN_OR_RETURN(trails, Drive(robots, 45));
    Show("2. One answer, and all go on", trails, robots);

    Tell(
        "3. They think better of it: `ird deployment rollback hall`. The slow ones, not yet "
        "through, stop again.");
    IRD_ASSIGN_OR_RETURN(const v1::Deployment undone, client.RollbackDeployment(deployment));
    IRD_ASSIGN_OR_RETURN(trails, Drive(robots, 2000));
    Show("3. A rollback stops those not yet through", trails, robots);

    if (!picture_.empty()) IRD_RETURN_IF_ERROR(pictures::SaveMaps(picture_, panels_));
    if (!session.json()) return absl::OkStatus();
    IRD_ASSIGN_OR_RETURN(const auto roster, client.ListRobots(deployment));
    return PrintJson(
        {{"encounters", &met}, {"answer", &published}, {"rollback", &undone}, {"robots", &roster}});
  }

  template <typename... Words>
  void Tell(const Words&... words) const {
    if (!session_->json()) Paragraph(words..., "\n");
  }

  void Show(std::string title, const std::vector<pictures::Path>& trails,
            const std::vector<Robot>& robots) {
    panels_.push_back({std::move(title), &hall_.grid(), trails, nullptr, areas_});
    if (session_->json()) return;
    pictures::Terminal terminal = session_->terminal();
    terminal.columns = std::min(terminal.columns, 68);  // So that a map and its words fit a screen.
    std::cout << pictures::TerminalMaps({panels_.back()}, terminal) << '\n';
    const auto fenced = std::ranges::count(robots, v1::Stop::REASON_UNFAMILIAR, &Robot::stopped);
    const auto arrived = std::ranges::count(robots, v1::Stop::REASON_ARRIVED, &Robot::stopped);
    Tell(fenced, " stopped by the fence, ", kRobots - fenced - arrived, " moving, ", arrived,
         " arrived.");
  }

  v1::Mdp hall_;
  std::string picture_;
  Session* session_ = nullptr;
  std::vector<pictures::Area> areas_;
  std::vector<pictures::Panel> panels_;
};

const Registration<FleetDemo> kFleetDemo(
    "demo fleet", "Watch a fleet stop at a spill, and go on after one answer");

}  // namespace
}  // namespace ird::cli
