// Stores that released servers wrote. Every later release must serve them: add a file for each new
// format, and never change or remove one.
#include <gmock/gmock.h>

#include "tests/fleet/fleet.h"

namespace ird::test {
namespace {

using ::testing::ElementsAre;

void ExpectWholeFixture(const Client& client) {
  std::vector<std::string> names;
  for (const auto all = client.ListMdps(); const auto& mdp : all.value()) {
    EXPECT_NE(client.GetMdp(mdp.name()).value().dynamics_case(), v1::Mdp::DYNAMICS_NOT_SET);
    names.push_back(mdp.name());
  }
  for (const auto all = client.ListProxyRewards(); const auto& proxy : all.value()) {
    EXPECT_GT(client.GetProxyReward(proxy.name()).value().rationality(), 0);
    names.push_back(proxy.name());
  }
  for (const auto all = client.ListPosteriors(); const auto& posterior : all.value()) {
    const v1::RewardSamples samples = client.GetPosterior(posterior.name()).value().samples();
    EXPECT_EQ(samples.weights_size(),
              posterior.diagnostics().sample_count() * samples.feature_names_size());
    names.push_back(posterior.name());
  }
  EXPECT_THAT(names, ElementsAre("mdps/chain", "mdps/depot", "mdps/volcano", "mdps/yard",
                                 "mdps/chain/proxyRewards/table", "mdps/depot/proxyRewards/prices",
                                 "mdps/volcano/proxyRewards/answer", "mdps/yard/proxyRewards/first",
                                 "posteriors/asked", "posteriors/depot", "posteriors/given",
                                 "posteriors/outdoor"));
  EXPECT_THAT(client.GetPosterior("posteriors/given").value().samples().weights(),
              ElementsAre(-1, -3, -2, -2, -3, -1));
  EXPECT_TRUE(absl::IsFailedPrecondition(client.DeleteProxyReward("mdps/yard/proxyRewards/first")));

  // The volcano:  . . L . G     The robot must go round the lava, by the bottom row.
  //               . g L g .
  //               . . . . .
  for (const char* posterior : {"posteriors/outdoor", "posteriors/asked"}) {
    v1::PlanRequest request;
    request.set_mdp("mdps/volcano");
    request.mutable_reward()->set_posterior(posterior);
    const v1::PlanResponse plan = client.Plan(request).value();
    EXPECT_THAT(plan.states(), ::testing::IsSupersetOf({12, 4}));
    EXPECT_EQ(plan.expected_features().at("lava"), 0);
  }

  // The depot:    . g . . .     The way along the top row goes round the grass.
  //               . . . . .
  //               . # . . .
  //               k . . g .
  v1::PlanRouteRequest request;
  request.set_mdp("mdps/depot");
  request.mutable_reward()->set_posterior("posteriors/depot");
  request.mutable_start()->set_x(0);
  request.mutable_goal()->set_x(2);
  const v1::PlanRouteResponse route = client.PlanRoute(request).value();
  ASSERT_EQ(route.cells_size(), 3);
  EXPECT_EQ(route.cells(1).y(), 1);
}

void ExpectWholeAndDeployable(const Client& client) {
  ExpectWholeFixture(client);
  v1::Deployment deployment;
  deployment.set_mdp("mdps/depot");
  deployment.set_posterior("posteriors/depot");
  v1::AnswerRequest answer;
  answer.set_deployment(client.CreateDeployment("depot", deployment).value().name());
  answer.add_forbidden_features("grass");
  EXPECT_EQ(client.Answer(answer).value().deployment().revision(), 2);
}

TEST(Fixture, Format1IsServedWholeFromSqliteAndAfterACopyToPostgres) {
  const TemporaryFolder folder;
  const std::string file =
      folder.Write("ird.db", ReadFile(IRD_SOURCE_DIR "/tests/store/fixtures/format-1.db"));
  const ServerProcess sqlite({"--store=" + file});
  ExpectWholeFixture(Connect(sqlite.address()));

  const std::string uri = PostgresCluster::Shared().NewDatabase();
  const Outcome copy = RunProgram({kServerBinary, "--store=" + file, "--copy-to=" + uri});
  ASSERT_EQ(copy.exit_code, 0) << copy.err;
  const ServerProcess postgres({"--store=" + uri});
  ExpectWholeFixture(Connect(postgres.address()));
  EXPECT_THAT(copy.out + postgres.log(),
              ::testing::Not(::testing::HasSubstr(PostgresCluster::kPassword)));
}

// A kill leaves some first part of what the migration wrote to SQLite's log.
TEST(Migration, OfSqliteSurvivesAKillAtAnyPoint) {
  const TemporaryFolder folder;
  std::string released = ReadFile(IRD_SOURCE_DIR "/tests/store/fixtures/format-1.db");
  released[18] = released[19] = 2;  // The header's marks of a log, as in a store that was in use.
  const std::string file = folder.Write("ird.db", released);
  ServerProcess({"--store=" + file}).Stop(SIGKILL);
  const std::string log = ReadFile(file + "-wal");
  ASSERT_TRUE(ReadFile(file) == released && !log.empty());
  for (size_t cut = 0; cut < log.size(); cut += 3000) {
    const std::string torn = folder.Write(std::to_string(cut) + ".db", released);
    folder.Write(std::to_string(cut) + ".db-wal", log.substr(0, cut));
    const ServerProcess server({"--store=" + torn});
    ExpectWholeAndDeployable(Connect(server.address()));
  }
}

TEST(Migration, OfPostgresSurvivesAKillHalfWay) {
  const TemporaryFolder folder;
  PostgresCluster& cluster = PostgresCluster::Shared();
  const std::string uri = cluster.NewDatabase();
  const std::string file =
      folder.Write("ird.db", ReadFile(IRD_SOURCE_DIR "/tests/store/fixtures/format-1.db"));
  ASSERT_EQ(RunProgram({kServerBinary, "--store=" + file, "--copy-to=" + uri}).exit_code, 0);
  // Format 1 is format 2 without the notes. The trigger holds up the last statement of a migration.
  cluster.Administer(uri,
                     "DROP TABLE ird_notes; UPDATE ird_format SET version = 1;"
                     "CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM "
                     "pg_sleep(2); RETURN NEW; END';"
                     "CREATE TRIGGER stall BEFORE UPDATE ON ird_format EXECUTE FUNCTION stall()");
  {
    const Process doomed({kServerBinary, "--listen=127.0.0.1:0", "--store=" + uri});
    ASSERT_TRUE(Eventually([&] {
      return cluster.Administer(
                 uri, "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'") == "1";
    }));
  }
  EXPECT_EQ(
      cluster.Administer(uri, "DROP TRIGGER stall ON ird_format; SELECT version FROM ird_format"),
      "1");
  const ServerProcess server({"--store=" + uri});
  ExpectWholeAndDeployable(Connect(server.address()));

  ASSERT_EQ(
      RunProgram({kServerBinary, "--store=" + uri, "--copy-to=" + folder / "back.db"}).exit_code,
      0);
  const ServerProcess back({"--store=" + folder / "back.db"});
  EXPECT_EQ(Connect(back.address()).ListRevisions("deployments/depot").value().size(), 2);
}

}  // namespace
}  // namespace ird::test
