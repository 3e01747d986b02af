// The client against real servers.
#include "ird/client.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "absl/strings/str_cat.h"
#include "ird/control_stream.h"
#include "ird/internal/credentials.h"
#include "tests/support/server_process.h"

namespace ird {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

v1::Mdp Floor(int width, int height) {
  v1::Mdp mdp;
  for (int y = 0; y < height; ++y) mdp.mutable_grid()->add_rows(std::string(width, '.'));
  v1::Terrain& floor = *mdp.mutable_grid()->add_terrains();
  floor.set_symbol(".");
  (*floor.mutable_features())["floor"] = 1;
  return mdp;
}

TEST(Client, SendsAndReceivesMoreThanGrpcsDefaultLimit) {
  const test::ServerProcess server;
  const Client client = Client::Connect({.address = server.address()}).value();
  const v1::Mdp large = Floor(2500, 2000);
  ASSERT_EQ(client.CreateMdp("large", large).status(), absl::OkStatus());
  EXPECT_TRUE(client.GetMdp("mdps/large").value().grid().rows(1999) == large.grid().rows(1999));
}

TEST(Client, ReconnectsToARestartedServer) {
  test::ServerProcess server;
  const Client client = Client::Connect({.address = server.address()}).value();
  const std::string uid = client.CreateMdp("floor", Floor(2, 2)).value().uid();
  server.Restart();
  EXPECT_EQ(client.GetMdp("mdps/floor").value().uid(), uid);
}

TEST(Client, AFrozenServerMeetsTheDeadline) {
  test::ServerProcess server;
  const Client client = Client::Connect({.address = server.address()}).value();
  ASSERT_TRUE(client.ListMdps().ok());
  server.process().Signal(SIGSTOP);
  ASSERT_TRUE(test::Eventually([&] {
    return absl::IsDeadlineExceeded(client.WithTimeout(absl::Milliseconds(50)).ListMdps().status());
  }));
  server.process().Signal(SIGCONT);
  EXPECT_TRUE(client.ListMdps().ok());
}

// A robot learns of the wall on the first of two servers, and must remember it on the second.
//   S # G
//   . . .
void ExpectResumptionAfter(int signal) {
  test::ServerProcess first;
  test::ServerProcess second;
  second.Stop(SIGKILL);
  const std::string both = absl::StrCat("ipv4:", first.address(), ",", second.address());
  const Client client = Client::Connect({.address = both, .keepalive = absl::Seconds(1)}).value();
  v1::PlanRouteRequest task;
  *task.mutable_inline_mdp() = Floor(3, 2);
  (*task.mutable_reward()->mutable_weights()->mutable_values())["floor"] = -1;
  task.mutable_start();
  task.mutable_goal()->set_x(2);
  ControlStream stream(client, task);
  EXPECT_NEAR(stream.Step().value().move().remaining_cost(), 2, 1e-5);

  v1::ControlRequest wall;
  wall.add_changes()->mutable_cell()->set_x(1);
  wall.mutable_changes(0)->set_blocked(true);
  EXPECT_NEAR(stream.Step(wall).value().move().remaining_cost(), 4, 1e-5);

  second.Restart();
  first.process().Signal(signal);
  ASSERT_TRUE(test::Eventually([&] {
    EXPECT_NEAR(stream.Step().value().move().remaining_cost(), 4, 1e-5);
    return stream.resumptions() > 0;
  }));
}

TEST(ControlStream, ResumesElsewhereWhenItsServerDies) { ExpectResumptionAfter(SIGKILL); }

TEST(ControlStream, ResumesElsewhereWhenItsServerDrains) { ExpectResumptionAfter(SIGTERM); }

// The connection stays open and falls silent, so only keepalives can find it.
TEST(ControlStream, ResumesElsewhereWhenItsServerFreezes) { ExpectResumptionAfter(SIGSTOP); }

TEST(Credentials, LoopbackIsToldFromNamesThatResembleIt) {
  for (const char* address : {"127.0.0.1:1", "127.8.0.1:1", "LocalHost:1", "[::1]:1", "unix:/run/a",
                              "dns:///localhost:1", "ipv4:127.0.0.1:1,127.0.0.2:1"}) {
    EXPECT_TRUE(IsLoopback(address)) << address;
  }
  for (const char* address : {"127.0.0.1.invalid:1", "localhost.invalid:1", "0.0.0.0:1", "[::12]:1",
                              "ipv4:127.0.0.1:1,192.0.2.1:1", "dns://127.0.0.1/a.invalid"}) {
    EXPECT_FALSE(IsLoopback(address)) << address;
  }
}

TEST(Credentials, ATokenNeverLeavesTheMachineInTheClear) {
  ClientOptions options{.address = "a.invalid:1", .token = "secret"};
  EXPECT_THAT(ReadCredentials(options).status().ToString(), HasSubstr("in the clear"));
  options.tls = true;
  EXPECT_EQ(ReadCredentials(options).value().token, "secret");
}

TEST(Credentials, FilesAreTakenAsEditorsSaveThemAndNeverQuoted) {
  const test::TemporaryFolder folder;
  EXPECT_EQ(ReadCredentials({.token_file = folder.Write("a", "\xef\xbb\xbfsecret\r\n")})->token,
            "secret");
  for (const ClientOptions& options :
       std::vector<ClientOptions>{{.token_file = folder.Write("two", "secret\nother\n")},
                                  {.token_file = folder.Write("empty", "\n")},
                                  {.token_file = folder / "missing"},
                                  {.ca_file = folder / "a"}}) {
    const absl::Status status = ReadCredentials(options).status();
    EXPECT_THAT(status.ToString(), HasSubstr("INVALID_ARGUMENT: " + folder.path().string()));
    EXPECT_THAT(status.ToString(), Not(HasSubstr("secret")));
  }
}

}  // namespace
}  // namespace ird
