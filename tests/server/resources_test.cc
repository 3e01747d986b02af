#include <thread>

#include "absl/strings/str_cat.h"
#include "google/protobuf/util/message_differencer.h"
#include "tests/server/served.h"

namespace ird::test {
namespace {

using google::protobuf::util::MessageDifferencer;
using testing::ElementsAre;
using testing::UnorderedElementsAre;

TEST(ResourcesTest, AnMdpComesBackAsItWasGivenAndListsWithoutItsBulk) {
  Served server;
  const v1::Mdp created = server.CreateMdp("yard", Yard());
  EXPECT_EQ(created.name(), "mdps/yard");
  EXPECT_EQ(created.summary().state_count(), 12);
  EXPECT_THAT(created.summary().feature_names(), UnorderedElementsAre("dirt", "grass", "target"));
  EXPECT_FALSE(created.has_grid());

  const v1::Mdp full = server.Call(&Stub::GetMdp, R"(name: "mdps/yard")");
  EXPECT_TRUE(MessageDifferencer::Equals(full.grid(), Yard().grid()));
  EXPECT_EQ(full.uid(), created.uid());
  EXPECT_TRUE(MessageDifferencer::Equals(
      server.Call(&Stub::GetMdp, R"(name: "mdps/yard" view: VIEW_BASIC)"), created));
  EXPECT_TRUE(MessageDifferencer::Equals(server.Call(&Stub::ListMdps, "").mdps(0), created));
  // What was read can be sent again, outputs and all.
  EXPECT_EQ(server.CreateMdp("yard", full).uid(), created.uid());
}

TEST(ResourcesTest, TablesSamplesAndAlternativesAreOnlyInTheFullView) {
  Served server;
  server.CreateMdp("lane", Drawn({".gT"}));
  server.Call(&Stub::CreateProxyReward, R"(parent: "mdps/lane" proxy_reward_id: "costs"
                                           proxy_reward { table { values: [-1, -3, 0] } })");
  EXPECT_THAT(server.Call(&Stub::GetProxyReward, R"(name: "mdps/lane/proxyRewards/costs")")
                  .table()
                  .values(),
              ElementsAre(-1, -3, 0));
  const v1::ProxyReward proxy =
      server.Call(&Stub::ListProxyRewards, R"(parent: "mdps/lane")").proxy_rewards(0);
  EXPECT_TRUE(proxy.has_table() && proxy.table().values().empty());
  EXPECT_GT(proxy.rationality(), 0);

  const v1::Posterior full = server.Call(&Stub::CreatePosterior, R"(posterior_id: "own" posterior {
      proxy_rewards: "mdps/lane/proxyRewards/costs"
      options { normalizer: NORMALIZER_SAMPLE alternative_proxies { values { key: "dirt" value: 1 } } }
      samples { feature_names: ["dirt", "grass", "target"] weights: [-1, -3, 0, -2, -4, 1] } })");
  EXPECT_THAT(full.samples().weights(), ElementsAre(-1, -3, 0, -2, -4, 1));
  EXPECT_EQ(full.options().alternative_proxies_size(), 1);
  EXPECT_EQ(full.options().beta(), 1);
  EXPECT_TRUE(MessageDifferencer::Equals(
      server.Call(&Stub::GetPosterior, R"(name: "posteriors/own")"), full));
  const v1::Posterior listed = server.Call(&Stub::ListPosteriors, "").posteriors(0);
  EXPECT_FALSE(listed.has_samples());
  EXPECT_EQ(listed.options().alternative_proxies_size(), 0);
  EXPECT_EQ(listed.diagnostics().sample_count(), 2);
  EXPECT_EQ(listed.weights_size(), 3);
}

TEST(ResourcesTest, RepeatingACreateIsSafeWhateverTheOrderOfItsMaps) {
  Served server;
  const auto world = [](bool backwards) {
    v1::Mdp mdp = Yard();
    auto& features = *mdp.mutable_grid()->mutable_terrains(0)->mutable_features();
    for (int i = 0; i < 40; ++i) features[absl::StrCat("sensor", backwards ? 39 - i : i)] = 1;
    return mdp;
  };
  const std::string uid = server.CreateMdp("yard", world(false)).uid();
  server.Restart();
  EXPECT_TRUE(Eventually([&] { return server.Try(&Stub::ListMdps, "").ok(); }));
  EXPECT_EQ(server.CreateMdp("yard", world(true)).uid(), uid);
  EXPECT_THAT(server.Try(&Stub::CreateMdp, MdpRequest("yard", Yard())),
              IsRefused(grpc::ALREADY_EXISTS, "mdps/yard"));
}

TEST(ResourcesTest, RacingRepeatsAllGetOnePosterior) {
  Served server;
  v1::CreatePosteriorRequest request = server.Teach();
  std::vector<v1::Posterior> replies(4);
  {
    std::vector<std::jthread> callers;
    callers.reserve(replies.size());
    for (v1::Posterior& reply : replies) {
      callers.emplace_back([&] { server.Try(&Stub::CreatePosterior, request, &reply); });
    }
  }
  EXPECT_GE(replies[0].samples().weights_size(), 3000);
  for (const v1::Posterior& reply : replies)
    EXPECT_TRUE(MessageDifferencer::Equals(reply, replies[0]));
  request.mutable_posterior()->mutable_options()->set_seed(1);
  EXPECT_THAT(server.Try(&Stub::CreatePosterior, request), IsRefused(grpc::ALREADY_EXISTS));
}

TEST(ResourcesTest, WhatOthersDependOnCannotBeDeleted) {
  Served server;
  server.Call(&Stub::CreatePosterior, server.Teach());
  const std::string mdp = R"(name: "mdps/yard")";
  const std::string proxy = R"(name: "mdps/yard/proxyRewards/first")";
  EXPECT_THAT(server.Try(&Stub::DeleteMdp, mdp), IsRefused(grpc::FAILED_PRECONDITION, "first"));
  EXPECT_THAT(server.Try(&Stub::DeleteProxyReward, proxy),
              IsRefused(grpc::FAILED_PRECONDITION, "posteriors/yard"));
  server.Call(&Stub::DeletePosterior, R"(name: "posteriors/yard")");
  server.Call(&Stub::DeleteProxyReward, proxy);
  server.Call(&Stub::DeleteMdp, mdp);
  EXPECT_THAT(server.Try(&Stub::DeleteMdp, mdp), IsRefused(grpc::NOT_FOUND, "mdps/yard"));
}

TEST(ResourcesTest, PagesCoverEachResourceOnce) {
  Served server({"--store=:memory:"});
  for (const char* id : {"a", "a-b", "ab", "b", "c"}) server.Teach(id);
  auto request = Parse<v1::ListProxyRewardsRequest>(R"(parent: "mdps/-" page_size: 2)");
  std::vector<int> sizes;
  std::set<std::string> names;
  std::string last_token;
  do {
    last_token = request.page_token();
    const auto page = server.Call(&Stub::ListProxyRewards, request);
    sizes.push_back(page.proxy_rewards_size());
    for (const v1::ProxyReward& proxy : page.proxy_rewards()) names.insert(proxy.name());
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  EXPECT_THAT(sizes, ElementsAre(2, 2, 1));
  EXPECT_EQ(names.size(), 5U);

  EXPECT_EQ(server.Call(&Stub::ListProxyRewards, R"(parent: "mdps/a")").proxy_rewards_size(), 1);
  EXPECT_THAT(server.Try(&Stub::ListProxyRewards, R"(parent: "mdps/z")"),
              IsRefused(grpc::NOT_FOUND));
  EXPECT_THAT(server.Try(&Stub::ListMdps, "page_token: '" + last_token + "'"),
              Blames("page_token"));
  EXPECT_THAT(server.Try(&Stub::ListMdps, "page_size: -1"), Blames("page_size"));
}

TEST(ResourcesTest, BadInputNamesItsFieldAndStoresNothing) {
  Served server;
  server.Teach();
  for (const std::string& id :
       std::vector<std::string>{"", "Yard", "-a", "a-", "a/b", "a\n", "é", std::string(64, 'a')}) {
    EXPECT_THAT(server.Try(&Stub::CreateMdp, MdpRequest(id, Yard())), Blames("mdp_id")) << id;
  }
  EXPECT_THAT(server.Try(&Stub::CreateMdp, "mdp_id: 'x'"), Blames("mdp.dynamics"));
  EXPECT_THAT(server.Try(&Stub::CreateMdp, MdpRequest("x", Drawn({"..", "T"}))),
              Blames("mdp.grid.rows[1]"));
  EXPECT_THAT(server.Try(&Stub::GetMdp, "name: 'yard'"), Blames("name"));
  EXPECT_THAT(server.Try(&Stub::GetMdp, "name: 'mdps/yard' view: 7"), Blames("view"));
  EXPECT_THAT(server.Try(&Stub::DeleteMdp, "name: 'mdps/yard/proxyRewards/first'"), Blames("name"));

  const auto proxy = [&](const std::string& fields) {
    return server.Try(&Stub::CreateProxyReward,
                      "parent: 'mdps/yard' proxy_reward_id: 'x' proxy_reward {" + fields + "}");
  };
  EXPECT_THAT(proxy(""), Blames("proxy_reward.reward"));
  EXPECT_THAT(proxy("weights { values { key: 'drit' value: 1 } }"),
              IsRefused(grpc::INVALID_ARGUMENT, "drit"));
  EXPECT_THAT(proxy("weights {} rationality: nan"), Blames("proxy_reward.rationality"));
  EXPECT_THAT(proxy("table { values: 1 }"), Blames("proxy_reward.table.values"));

  const auto posterior = [&](const std::string& fields) {
    return server.Try(&Stub::CreatePosterior, "posterior_id: 'x' posterior {" + fields + "}");
  };
  const std::string first = "proxy_rewards: 'mdps/yard/proxyRewards/first' ";
  EXPECT_THAT(posterior(""), Blames("posterior.proxy_rewards"));
  EXPECT_THAT(posterior(first + first), Blames("posterior.proxy_rewards[1]"));
  EXPECT_THAT(posterior("proxy_rewards: 'mdps/yard/proxyRewards/x'"), IsRefused(grpc::NOT_FOUND));
  EXPECT_THAT(posterior(first + "options { sample_count: -1 }"),
              Blames("posterior.options.sample_count"));
  EXPECT_THAT(posterior(first + "options { normalizer: 9 }"),
              Blames("posterior.options.normalizer"));
  EXPECT_THAT(posterior(first + "options { beta: 0 }"), Blames("posterior.options.beta"));
  EXPECT_THAT(posterior(first + "samples { feature_names: ['dirt', 'grass'] weights: 1 }"),
              Blames("posterior.samples.weights"));

  EXPECT_EQ(server.Call(&Stub::ListMdps, "").mdps_size(), 1);
  EXPECT_EQ(server.Call(&Stub::ListProxyRewards, "parent: 'mdps/-'").proxy_rewards_size(), 1);
  EXPECT_EQ(server.Call(&Stub::ListPosteriors, "").posteriors_size(), 0);
}

TEST(ResourcesTest, AFieldFromANewerClientIsNotIgnored) {
  Served server;
  v1::CreateMdpRequest request = MdpRequest("yard", Yard());
  v1::Terrain& terrain = *request.mutable_mdp()->mutable_grid()->mutable_terrains(0);
  v1::Terrain::GetReflection()->MutableUnknownFields(&terrain)->AddVarint(99, 1);
  EXPECT_THAT(server.Try(&Stub::CreateMdp, request), Blames("mdp.grid.terrains.field 99"));
}

TEST(ResourcesTest, AMapOf29MegabytesIsStoredAndSentBack) {
  Served server({"--store=:memory:"});
  const std::vector<std::string> rows(5400, std::string(5400, '.'));
  const v1::Mdp map = Drawn(rows);
  ASSERT_GT(map.ByteSizeLong(), 29'000'000U);
  EXPECT_TRUE(server.CreateMdp("depot", map).summary().site());
  EXPECT_EQ(server.Call(&Stub::GetMdp, "name: 'mdps/depot'").grid().ByteSizeLong(),
            map.grid().ByteSizeLong());
}

TEST(ResourcesTest, AReplicaNeverServesWhatAnotherHasReplaced) {
  Served first;
  Served second({"--store=" + first.store()});
  const std::string plan =
      "mdp: 'mdps/lane' reward { weights { values { key: 'dirt' value: -1 } } }";
  first.CreateMdp("lane", Drawn({"..T"}));
  EXPECT_EQ(second.Call(&Stub::Plan, plan).objective(), -2);
  first.Call(&Stub::DeleteMdp, "name: 'mdps/lane'");
  EXPECT_THAT(second.Try(&Stub::Plan, plan), IsRefused(grpc::NOT_FOUND, "mdps/lane"));
  first.CreateMdp("lane", Drawn({"....T"}));
  EXPECT_EQ(second.Call(&Stub::Plan, plan).objective(), -4);
}

}  // namespace
}  // namespace ird::test
