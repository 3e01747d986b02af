#include "google/protobuf/util/message_differencer.h"
#include "tests/server/served.h"

namespace ird::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Not;

v1::PlanRequest PlanIn(const v1::Mdp& mdp, const std::string& fields) {
  auto request = Parse<v1::PlanRequest>(fields);
  *request.mutable_inline_mdp() = mdp;
  return request;
}

constexpr char kLiteral[] = "reward { weights { values { key: 'dirt' value: -1 } } } ";
constexpr char kCautious[] = "reward { posterior: 'posteriors/yard' } ";

TEST(PlanTest, TheLiteralRobotCrossesLavaAndTheCautiousOneGoesRound) {
  Served server;
  server.Call(&Stub::CreatePosterior, server.Teach());
  const v1::Mdp volcano = Drawn({".LT",  //
                                 "..."});
  const v1::PlanResponse literal = server.Call(&Stub::Plan, PlanIn(volcano, kLiteral));
  EXPECT_THAT(literal.states(), Contains(1));
  EXPECT_FALSE(literal.has_fence());

  const v1::PlanResponse plan = server.Call(
      &Stub::Plan,
      PlanIn(volcano, std::string(kCautious) + "explain: true include_uncertainty: true"));
  EXPECT_THAT(plan.states(), Not(Contains(1)));
  EXPECT_EQ(plan.expected_features().at("dirt"), 4);
  EXPECT_EQ(plan.goal_probability(), 1);
  EXPECT_THAT(plan.unseen_features(), ElementsAre("lava"));
  EXPECT_EQ(plan.fence().unfamiliar_state_count(), 1);
  EXPECT_FALSE(plan.fence().stopped());
  EXPECT_THAT(plan.uncertainty().unfamiliar_states(), ElementsAre(1));
  EXPECT_EQ(plan.uncertainty().deviations_size(), 6);
  EXPECT_THAT(plan.explanation().mean_plan_states(), Contains(1));
  ASSERT_GT(plan.explanation().drivers_size(), 0);
  EXPECT_THAT(plan.explanation().drivers(0).features(), ElementsAre("lava"));
  EXPECT_EQ(plan.explanation().drivers(0).cause(), v1::RiskDriver::CAUSE_UNSEEN);

  const v1::PlanResponse cut_off = server.Call(&Stub::Plan, PlanIn(Drawn({".LT"}), kCautious));
  EXPECT_EQ(cut_off.goal_probability(), 0);
  EXPECT_TRUE(cut_off.fence().stopped());
  EXPECT_THAT(cut_off.fence().features(), ElementsAre("lava"));
}

TEST(PlanTest, APlanIsTheSameAfterSigkill) {
  Served server;
  server.Call(&Stub::CreatePosterior, server.Teach());
  const v1::PlanRequest request = PlanIn(
      Drawn({".Lg", "..T"}), std::string(kCautious) + "explain: true include_uncertainty: true");
  const v1::PlanResponse before = server.Call(&Stub::Plan, request);
  server.Restart();
  EXPECT_TRUE(Eventually([&] { return server.Try(&Stub::ListMdps, "").ok(); }));
  EXPECT_TRUE(google::protobuf::util::MessageDifferencer::Equals(server.Call(&Stub::Plan, request),
                                                                 before));
}

TEST(PlanTest, BothFormsOfAPolicyAgreeWithThePath) {
  Served server;
  v1::PlanRequest request = PlanIn(Yard(), std::string(kLiteral) + "include_policy: true");
  const v1::PlanResponse plan = server.Call(&Stub::Plan, request);
  request.set_compact_policy(true);
  const v1::Policy compact = server.Call(&Stub::Plan, request).policy();

  ASSERT_EQ(compact.actions_size(), 12 * plan.states_size());
  ASSERT_EQ(plan.policy().action_probabilities_size(), 4 * compact.actions_size());
  EXPECT_EQ(compact.action_probabilities_size(), 0);
  for (int i = 0; i < compact.actions_size(); ++i) {
    EXPECT_EQ(plan.policy().action_probabilities(4 * i + compact.actions(i)), 1);
  }
  for (int step = 0; step < plan.states_size(); ++step) {
    EXPECT_EQ(compact.actions(12 * step + plan.states(step)), plan.actions(step));
  }
}

TEST(PlanTest, BadRequestsNameTheirField) {
  Served server({"--memory=200"});
  const auto plan = [&](const std::string& fields, const v1::Mdp& mdp = Yard()) {
    return server.Try(&Stub::Plan, PlanIn(mdp, kLiteral + fields));
  };
  EXPECT_THAT(server.Try(&Stub::Plan, kLiteral), Blames("mdp"));
  EXPECT_THAT(server.Try(&Stub::Plan, PlanIn(Yard(), "")), Blames("reward"));
  EXPECT_THAT(server.Try(&Stub::Plan, PlanIn(Yard(), kCautious)),
              IsRefused(grpc::NOT_FOUND, "posteriors/yard"));
  EXPECT_THAT(plan("risk { alpha: 1.5 }"), Blames("risk.alpha"));
  EXPECT_THAT(plan("risk { alpha: nan }"), Blames("risk.alpha"));
  EXPECT_THAT(plan("risk { scope: 5 }"), Blames("risk.scope"));
  EXPECT_THAT(plan("risk { baseline: 9 }"), Blames("risk.baseline"));
  EXPECT_THAT(plan("explain: true"), Blames("explain"));
  EXPECT_THAT(plan("include_uncertainty: true"), Blames("include_uncertainty"));
  EXPECT_THAT(plan("", Drawn({".T"}, -1)), Blames("inline_mdp.horizon"));
  EXPECT_THAT(plan("include_policy: true", Field(256, 768)), Blames("include_policy"));
  EXPECT_THAT(plan("", Field(256, 10'000)), IsRefused(grpc::RESOURCE_EXHAUSTED, "--memory"));
}

TEST(InferenceTest, ReportsComeInOrderAndEndWithTheStoredPosterior) {
  Served server;
  grpc::ClientContext context;
  const auto reader = server.stub().InferPosterior(&context, server.Teach());
  std::vector<int> phases;
  v1::InferenceProgress last;
  for (v1::InferenceProgress report; reader->Read(&report); last = report) {
    phases.push_back(report.phase());
  }
  EXPECT_TRUE(reader->Finish().ok());
  EXPECT_TRUE(std::ranges::is_sorted(phases));
  EXPECT_THAT(phases, Contains(v1::InferenceProgress::PHASE_SAMPLING));
  EXPECT_EQ(last.phase(), v1::InferenceProgress::PHASE_DONE);
  EXPECT_LT(last.diagnostics().max_r_hat(), 1.01);
  EXPECT_EQ(last.posterior().options().sample_count(), 1000);
  EXPECT_TRUE(google::protobuf::util::MessageDifferencer::Equals(
      last.posterior(), server.Call(&Stub::GetPosterior, "name: 'posteriors/yard'")));
}

}  // namespace
}  // namespace ird::test
