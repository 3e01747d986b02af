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

}  // namespace
}  // namespace ird::test
