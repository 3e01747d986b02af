// Two servers on one PostgreSQL.
#include <atomic>
#include <iostream>
#include <thread>

#include "absl/strings/str_cat.h"
#include "tests/fleet/fleet.h"

namespace ird::test {
namespace {

class Replicas : public ::testing::Test {
 protected:
  const std::vector<std::string> flags_ = {"--store=" + PostgresCluster::Shared().NewDatabase()};
  ServerProcess first_{flags_};
  ServerProcess second_{flags_};
};

TEST_F(Replicas, NeverServeWhatAnotherHasReplacedAndRideOutADatabaseRestart) {
  const Client writer = Connect(first_.address());
  const Client reader = Connect(second_.address());
  v1::PlanRequest request;
  request.set_mdp("mdps/yard");
  *request.mutable_reward()->mutable_weights() = Prices();
  for (int horizon = 1; horizon <= 6; ++horizon) {
    ASSERT_EQ(writer.CreateMdp("yard", Yard(5, 1, horizon)).status(), absl::OkStatus());
    if (horizon == 3) {
      PostgresCluster::Shared().Crash();
      PostgresCluster::Shared().Start();
    }
    EXPECT_EQ(reader.Plan(request).value().states_size(), horizon);
    ASSERT_EQ(writer.DeleteMdp("mdps/yard"), absl::OkStatus());
    if (horizon % 2 == 0) {
      EXPECT_TRUE(absl::IsNotFound(reader.Plan(request).status()));
    }
  }
}

// Each replica is killed in turn, so every robot loses its server wherever it began.
TEST_F(Replicas, KillingOneStopsNoRobotFromArriving) {
  CreateSite(Connect(first_.address()));
  const std::string both = absl::StrCat("ipv4:", first_.address(), ",", second_.address());
  const int count = Size(8, 200);
  constexpr int kLeg = 30;
  std::atomic<int> kills = 0, halfway = 0, arrived = 0, resumptions = 0;

  const auto drive = [&](int number) {
    Robot robot(both, number);
    for (int step = 0; !robot.arrived() && step < 4 * kSiteSide; ++step) {
      // No robot starts a leg before the kill of the last, and each sees an obstacle just ahead of
      // it.
      Eventually([&] { return kills >= std::min(step / kLeg, 2) || HasFailure(); });
      halfway += step % kLeg == kLeg / 2 && step < 2 * kLeg;
      if (step % kLeg == kLeg - 1) robot.SenseObstacle();
      ASSERT_EQ(robot.Step(), absl::OkStatus());
      std::this_thread::sleep_for(std::chrono::milliseconds(Size(1, 50)));
    }
    arrived += robot.arrived();
    resumptions += robot.resumptions();
    EXPECT_GE(robot.resumptions(), 1);
  };
  std::vector<std::jthread> robots(count);
  for (int number = 0; number < count; ++number) robots[number] = std::jthread(drive, number);
  for (ServerProcess* victim : {&first_, &second_}) {
    EXPECT_TRUE(Eventually([&] { return halfway == count * (kills + 1) || HasFailure(); }));
    victim->Stop(SIGKILL);
    if (++kills == 1) victim->Restart();
  }
  robots.clear();
  EXPECT_EQ(arrived, count);
  std::cout << arrived << " of " << count << " robots arrived; " << resumptions
            << " streams were resumed\n";
}

}  // namespace
}  // namespace ird::test
