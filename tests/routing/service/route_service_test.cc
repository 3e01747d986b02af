// PlanRoute, Control and `ird route`, against the real server.
#include <gmock/gmock.h>
#include <google/protobuf/text_format.h>

#include <cmath>

#include "absl/strings/str_cat.h"
#include "ird/client.h"
#include "ird/control_stream.h"
#include "tests/support/server_process.h"

namespace ird::test {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;
using Stop = v1::Stop;

template <typename Message>
Message Parse(const std::string& text) {
  Message message;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &message)) << text;
  return message;
}

v1::Mdp Drawn(const std::vector<std::string>& rows, const std::string& more = "") {
  auto mdp = Parse<v1::Mdp>(absl::StrCat(R"(grid {
      terrains { symbol: "." features { key: "dirt" value: 1 } }
      terrains { symbol: "g" features { key: "grass" value: 1 } }
      terrains { symbol: "L" features { key: "lava" value: 1 } }
      terrains { symbol: "T" goal: true }
      terrains { symbol: "#" blocked: true } start {})",
                                         more, "}"));
  mdp.mutable_grid()->mutable_rows()->Add(rows.begin(), rows.end());
  return mdp;
}

constexpr char kPrices[] =
    R"(weights { values { key: "dirt" value: -1 } values { key: "grass" value: -3 } })";
const std::string kLiteral = absl::StrCat("reward {", kPrices, "}");
const std::string kCautious = R"(reward { posterior: "posteriors/yard" })";

template <typename Request = v1::PlanRouteRequest>
Request Task(const v1::Mdp& mdp, const std::string& fields) {
  auto request = Parse<Request>(fields);
  *request.mutable_inline_mdp() = mdp;
  return request;
}

v1::ControlResponse Step(ControlStream& stream, const std::string& report = "") {
  return stream.Step(Parse<v1::ControlRequest>(report)).value();
}

class RouteService : public testing::Test {
 protected:
  void LearnYard() {
    ASSERT_TRUE(client_.CreateMdp("yard", Drawn({"..g.", ".g..", "...T"})).ok());
    ASSERT_TRUE(client_.CreateProxyReward("mdps/yard", "p", Parse<v1::ProxyReward>(kPrices)).ok());
    const auto posterior = Parse<v1::Posterior>(R"(proxy_rewards: "mdps/yard/proxyRewards/p")");
    ASSERT_TRUE(client_.CreatePosterior("yard", posterior).ok());
  }

  std::string Refusal(const v1::PlanRouteRequest& request) {
    return client_.PlanRoute(request).status().ToString();
  }

  ServerProcess server_;
  const Client client_ = Client::Connect({.address = server_.address()}).value();
};

TEST_F(RouteService, PosesInAndOutAgreeWithARotatedOrigin) {
  const v1::Mdp mdp = Drawn({"...", "##."}, R"(
      frame { resolution: 0.5 origin { x: 10 y: 20 yaw: 1.5707963267948966 } })");
  const auto route = client_
                         .PlanRoute(Task(mdp, kLiteral + R"(
      start_pose { x: 9.2 y: 20.1 } goal_pose { x: 9.9 y: 21.4 yaw: 3 })"))
                         .value();
  const double expected[][3] = {
      {9.25, 20.25, M_PI / 2}, {9.25, 20.75, M_PI / 2}, {9.25, 21.25, 0}, {9.75, 21.25, 3}};
  ASSERT_EQ(route.poses_size(), 4);
  for (int i = 0; i < 4; ++i) {
    EXPECT_NEAR(route.poses(i).x(), expected[i][0], 1e-9);
    EXPECT_NEAR(route.poses(i).y(), expected[i][1], 1e-9);
    EXPECT_NEAR(route.poses(i).yaw(), expected[i][2], 1e-9);
  }
  EXPECT_EQ(route.length(), 1.5);
  EXPECT_EQ(route.cost(), 3);
}

TEST_F(RouteService, RefusalsSayWhereAndWhy) {
  const v1::Mdp mdp = Drawn({"..#.."});
  const std::pair<std::string, std::string> cases[] = {
      {"goal {}", "INVALID_ARGUMENT: start: is missing"},
      {"start { x: 2 } goal {}", "INVALID_ARGUMENT: start: cell (2, 0) is in a wall"},
      {"start {} goal { y: -1 }", "INVALID_ARGUMENT: goal: cell (0, -1) is off the map"},
      {"start_pose {} goal {}", "INVALID_ARGUMENT: start_pose: is a pose, but the grid has no"},
      {"start {} goal {} robot_radius: -1", "INVALID_ARGUMENT: robot_radius: is -1"},
      {"start {} goal {} robot_radius: nan", "INVALID_ARGUMENT: robot_radius: "},
      {"start {} goal { x: 4 }",
       "FAILED_PRECONDITION: no way leads from cell (0, 0) to cell (4, 0)"}};
  for (const auto& [fields, refusal] : cases) {
    EXPECT_THAT(Refusal(Task(mdp, kLiteral + fields)), StartsWith(refusal));
  }
}

TEST_F(RouteService, GivesTheSafePartOnRequest) {
  LearnYard();
  const std::string trip = kCautious + "start {} goal { x: 4 }";
  EXPECT_THAT(Refusal(Task(Drawn({"...L."}), trip)),
              AllOf(StartsWith("FAILED_PRECONDITION"), HasSubstr("lava, first in cell (3, 0)")));
  const auto route =
      client_.PlanRoute(Task(Drawn({"...L."}), trip + "allow_partial: true")).value();
  EXPECT_TRUE(route.partial());
  EXPECT_EQ(route.cells_size(), 3);
  EXPECT_THAT(route.unfamiliar_features(), ElementsAre("lava"));
}

TEST_F(RouteService, ANameMadeAgainIsNotServedFromTheOldMap) {
  const auto request =
      Parse<v1::PlanRouteRequest>(kLiteral + R"(mdp: "mdps/a" start {} goal { x: 2 })");
  for (const auto& [row, cost] : {std::pair{"...", 2}, std::pair{".g.", 4}}) {
    ASSERT_TRUE(client_.CreateMdp("a", Drawn({row})).ok());
    EXPECT_EQ(client_.PlanRoute(request)->cost(), cost);
    ASSERT_TRUE(client_.DeleteMdp("mdps/a").ok());
  }
}

TEST_F(RouteService, AStreamGuidesFromAnywhereAndSurvivesBadPositions) {
  ControlStream stream(client_, Task(Drawn({"....", ".#g."}), kLiteral + "start {} goal { x: 3 }"));
  const v1::Move first = Step(stream, "waypoint_count: 9").move();
  EXPECT_EQ(first.action(), 3);
  EXPECT_EQ(first.cells_size(), 3);
  EXPECT_EQ(first.remaining_cost(), 3);

  const v1::ControlResponse astray = Step(stream, "cell { x: 2 y: 1 }");
  EXPECT_FALSE(astray.replanned());
  EXPECT_EQ(astray.move().remaining_cost(), 4);
  for (const char* place : {"cell { x: 1 y: 1 }", "cell { x: 7 }", "state: -1"}) {
    EXPECT_EQ(Step(stream, place).stop().reason(), Stop::REASON_BAD_POSITION) << place;
  }
  EXPECT_EQ(Step(stream, "state: 3").stop().reason(), Stop::REASON_ARRIVED);
  EXPECT_EQ(stream.resumptions(), 0);
}

TEST_F(RouteService, ChangesArePrivateCanBeUndoneAndOutliveTheServer) {
  LearnYard();
  ASSERT_TRUE(client_.CreateMdp("hall", Drawn({".....", "....."})).ok());
  const auto task =
      Parse<v1::PlanRouteRequest>(kCautious + R"(mdp: "mdps/hall" start {} goal { x: 4 })");
  ControlStream stream(client_, task);
  ControlStream other(client_, task);
  const double step = Step(stream).move().remaining_cost() / 4;
  const std::string spill = R"(changes { cell { x: 2 } features { key: "spill" value: 1 } })";
  EXPECT_NEAR(Step(stream, spill).move().remaining_cost(), 6 * step, 1e-9);
  EXPECT_FALSE(Step(stream, spill).replanned());
  EXPECT_NEAR(Step(other).move().remaining_cost(), 4 * step, 1e-9);

  server_.Restart();
  const Stop stop = Step(stream, "changes { cell { x: 2 y: 1 } blocked: true }").stop();
  EXPECT_EQ(stop.reason(), Stop::REASON_UNFAMILIAR);
  EXPECT_THAT(stop.unfamiliar_features(), ElementsAre("spill"));
  EXPECT_EQ(Step(stream, "changes { cell { x: 2 } blocked: true }").stop().reason(),
            Stop::REASON_NO_WAY);
  EXPECT_NEAR(Step(stream, "changes { cell { x: 2 } }").move().remaining_cost(), 4 * step, 1e-9);
}

TEST_F(RouteService, APartialStreamDrivesUpToTheFence) {
  LearnYard();
  ControlStream stream(client_,
                       Task(Drawn({"..L."}), kCautious + "goal { x: 3 } allow_partial: true"));
  EXPECT_EQ(Step(stream, "state: 0 waypoint_count: 5").move().cells_size(), 1);
  EXPECT_EQ(Step(stream, "state: 1").stop().reason(), Stop::REASON_UNFAMILIAR);
}

TEST_F(RouteService, ABadReportNamesItsField) {
  const std::pair<std::string, std::string> cases[] = {
      {"", "position: "},
      {"state: 0 waypoint_count: -1", "waypoint_count: "},
      {"state: 0 changes { blocked: true }", "changes[0].cell: "},
      {"state: 0 changes { cell {} } changes { cell { x: 9 } }", "changes[1].cell: "},
      {R"(state: 0 changes { cell {} features { key: "a" value: inf } })", "changes[0].features"}};
  for (const auto& [report, field] : cases) {
    ControlStream stream(client_, Task(Drawn({".."}), kLiteral + "goal { x: 1 }"));
    const auto reply = stream.Step(Parse<v1::ControlRequest>(report));
    EXPECT_EQ(reply.ok(), field.starts_with("changes"));
    EXPECT_THAT(reply.ok() ? reply->rejected().at(0).message() : ErrorOf(reply.status()).message(),
                StartsWith(field));
  }
}

TEST_F(RouteService, AStreamFollowsAPlanAndPlansAgainRoundWhatItSenses) {
  LearnYard();
  const auto task = Task<v1::PlanRequest>(Drawn({"...T", "...."}), kCautious);
  const v1::PlanResponse plan = client_.Plan(task).value();
  ControlStream stream(client_, task);
  for (int step = 0; step < 3; ++step) {
    EXPECT_EQ(
        Step(stream, absl::StrCat("state: ", plan.states(step), " step: ", step)).move().action(),
        plan.actions(step));
  }
  EXPECT_EQ(Step(stream, "state: 3 step: 3").stop().reason(), Stop::REASON_ARRIVED);
  EXPECT_EQ(Step(stream, "state: 0 step: 999").stop().reason(), Stop::REASON_EPISODE_OVER);

  const std::string spill = R"( features { key: "spill" value: 1 } })";
  EXPECT_EQ(Step(stream, "state: 1 step: 1 changes { cell { x: 2 }" + spill).move().action(), 1);
  const Stop stop = Step(stream, "state: 5 step: 2 changes { cell { x: 2 y: 1 }" + spill).stop();
  EXPECT_EQ(stop.reason(), Stop::REASON_UNFAMILIAR);
  EXPECT_THAT(stop.unfamiliar_features(), ElementsAre("spill"));
  EXPECT_EQ(Step(stream, "state: 7 step: 3").move().action(), 0);
  EXPECT_EQ(
      Step(stream, "state: 7 step: 3 changes { cell { x: 3 } blocked: true }").stop().reason(),
      Stop::REASON_NO_WAY);
}

TEST_F(RouteService, AStreamDrawsFromATargetPolicy) {
  v1::Mdp mdp = Drawn({".g"});
  mdp.set_horizon(2);
  // Stepping onto the grass half the time costs 1 + (1 + 3) / 2.
  ControlStream stream(client_, Task<v1::PlanToTargetRequest>(mdp, kLiteral + "target: -3"));
  int rights = 0;
  for (int i = 0; i < 200; ++i) {
    const v1::Move move = Step(stream).move();
    ASSERT_NEAR(move.action_probabilities(3), 0.5, 1e-6);
    rights += move.action() == 3 ? 1 : 0;
  }
  EXPECT_NEAR(rights, 100, 50);
  EXPECT_EQ(Step(stream, "changes { cell { x: 1 } blocked: true }").stop().reason(),
            Stop::REASON_NO_WAY);
}

TEST_F(RouteService, TheCommandsRefusalSaysHowToResolveIt) {
  LearnYard();
  ASSERT_TRUE(client_.CreateMdp("hall", Drawn({"..L."})).ok());
  const TemporaryFolder folder;
  std::vector<std::string> command = {
      "route", "hall", "--posterior", "yard",  "--from",
      "0,0",   "--to", "3,0",         "--csv", folder / "route.csv"};
  const Launch launch{.environment = {{"IRD_SERVER", server_.address()}}};
  const Outcome refused = RunIrd(command, launch);
  EXPECT_NE(refused.exit_code, 0);
  EXPECT_THAT(refused.err, AllOf(HasSubstr("past cell (1, 0): lava"),
                                 HasSubstr("ird ask hall --posterior yard --from=0,0 --to=3,0")));
  command.push_back("--allow-partial");
  EXPECT_THAT(RunIrd(command, launch).out, HasSubstr("It stops at cell (1, 0)"));
  EXPECT_THAT(ReadFile(folder / "route.csv"),
              testing::MatchesRegex("column,row\\s+0,0\\s+1,0\\s+"));
}

}  // namespace
}  // namespace ird::test
