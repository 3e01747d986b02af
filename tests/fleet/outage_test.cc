// A server whose PostgreSQL is frozen or down.
#include <gmock/gmock.h>

#include <iostream>

#include "absl/cleanup/cleanup.h"
#include "absl/time/clock.h"
#include "tests/fleet/fleet.h"

namespace ird::test {
namespace {

v1::PlanRouteRequest StoredRoute() {
  v1::PlanRouteRequest request;
  request.set_mdp("mdps/site");
  request.mutable_reward()->set_posterior("posteriors/site");
  request.mutable_start()->set_x(0);
  request.mutable_goal()->set_x(9);
  return request;
}

TEST(Outage, RobotsAreRoutedWhileTheDatabaseIsFrozen) {
  PostgresCluster& database = PostgresCluster::Shared();
  ServerProcess server({"--store=" + database.NewDatabase()});
  const Client client = Connect(server.address(), absl::ZeroDuration());
  CreateSite(client);
  EXPECT_FALSE(client.PlanRoute(StoredRoute()).value().has_unconfirmed_seconds());

  database.Signal(SIGSTOP);
  const absl::Cleanup thaw = [&] { database.Signal(SIGCONT); };
  // Later, once the outage is known, such a call fails at once instead.
  EXPECT_TRUE(
      absl::IsDeadlineExceeded(client.WithTimeout(absl::Milliseconds(100)).ListMdps().status()));
  const absl::Time end = absl::Now() + absl::Seconds(Size(0, 30));
  absl::Duration slowest;
  int trips = 0;
  for (; trips < 3 || absl::Now() < end; ++trips) {
    Robot robot(server.address(), trips);
    for (int step = 0; !robot.arrived(); ++step) {
      // An obstacle that jumps into its way at every step could turn it back and forth for ever.
      if (step < kSiteSide) robot.SenseObstacle();
      ASSERT_LT(step, 4 * kSiteSide) << "on trip " << trips;
      const absl::Time sent = absl::Now();
      ASSERT_EQ(robot.Step(), absl::OkStatus());
      slowest = std::max(slowest, absl::Now() - sent);
    }
  }
  std::cout << trips << " trips on new streams; the slowest step took " << slowest << "\n";
  EXPECT_GT(client.PlanRoute(StoredRoute()).value().unconfirmed_seconds(), 0);
  EXPECT_EQ(ErrorOf(client.CreateMdp("new", Site(3, 1)).status()).reason(), "STORE_UNAVAILABLE");
  EXPECT_THAT(server.log(), testing::HasSubstr("store"));
  EXPECT_EQ(server.Stop().exit_code, 0);
}

TEST(Outage, WhatWasConfirmedIsServedForAStatedTimeAndThenAgainOnceTheDatabaseIsBack) {
  PostgresCluster& database = PostgresCluster::Shared();
  const std::string store = "--store=" + database.NewDatabase();
  const ServerProcess patient({store}), strict({store, "--outage-grace=0"});
  const Client client = Connect(patient.address(), absl::ZeroDuration());
  const Client other = Connect(strict.address(), absl::ZeroDuration());
  CreateSite(client);
  const double cost = client.PlanRoute(StoredRoute()).value().cost();
  ASSERT_TRUE(other.PlanRoute(StoredRoute()).ok());

  database.Crash();
  const auto during = client.PlanRoute(StoredRoute());
  const auto refusal = other.PlanRoute(StoredRoute());
  database.Start();
  EXPECT_EQ(during.value().cost(), cost);
  EXPECT_TRUE(during->has_unconfirmed_seconds());
  EXPECT_EQ(ErrorOf(refusal.status()).reason(), "STORE_UNAVAILABLE");
  EXPECT_TRUE(Eventually(
      [&] { return !client.PlanRoute(StoredRoute()).value().has_unconfirmed_seconds(); }));
}

}  // namespace
}  // namespace ird::test
