// A designer answers the real `ird ask`, and the real server routes by the answers.
#include <gmock/gmock.h>
#include <google/protobuf/struct.pb.h>
#include <google/protobuf/util/json_util.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "ird/client.h"
#include "tests/support/server_process.h"

namespace ird::test {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Key;
using ::testing::Not;
using ::testing::Pair;
using ::testing::SizeIs;
using ::testing::UnorderedElementsAre;

// From the west, the middle lies beyond gravel and the east beyond lava.
constexpr char kField[] = R"(grid:
  map: |
    .......::......~~.....
    ..,,...::......~~.....
    ..,,...::......~~.....
    .......::......~~.....
    .......::......~~.....
    .......::......~~.....
  terrains: {".": dirt, ",": grass, ":": gravel, "~": lava}
  diagonal: true
)";
constexpr char kAcrossGravel[] = " --from 1,4 --to 11,1";
constexpr char kAcrossLava[] = " --from 11,1 --to 20,4";

double TrueReturn(const v1::Behavior& behavior) {
  const std::map<std::string, double> truth = {
      {"dirt", -1}, {"grass", -3}, {"gravel", -1.2}, {"lava", -1000}, {"target", 0}};
  double sum = 0;
  for (const auto& [name, total] : behavior.expected_features()) sum += truth.at(name) * total;
  return sum;
}

class Ask : public testing::Test {
 protected:
  void SetUp() override {
    std::filesystem::create_directory_symlink(IRD_SOURCE_DIR "/examples", folder_ / "examples");
    folder_.Write("field.yaml", kField);
    Succeed("mdp create yard examples/yard.yaml");
    Succeed("proxy create yard first --weights dirt=-1,grass=-3");
    Succeed("posterior create outdoor yard/first");
  }

  Outcome Ird(const std::string& line, const std::string& input = "") {
    return RunIrd(absl::StrSplit(line, ' '),
                  {input, {{"IRD_SERVER", server_.address()}}, folder_.path()});
  }

  std::string Succeed(const std::string& line, const std::string& input = "") {
    const Outcome outcome = Ird(line, input);
    EXPECT_EQ(outcome.exit_code, 0) << line << ": " << outcome.err;
    return outcome.out;
  }

  struct Reply {
    v1::Posterior posterior;
    v1::Question question;

    std::string id() const { return posterior.name().substr(sizeof("posteriors")); }
  };

  Reply AskJson(const std::string& arguments) {
    namespace util = google::protobuf::util;
    google::protobuf::Struct all;
    EXPECT_TRUE(util::JsonStringToMessage(Succeed("ask --json " + arguments), &all).ok());
    const auto read = [&](const std::string& member, google::protobuf::Message& message) {
      std::string json;
      EXPECT_TRUE(util::MessageToJsonString(all.fields().at(member), &json).ok());
      EXPECT_TRUE(util::JsonStringToMessage(json, &message).ok());
    };
    Reply reply;
    read("posterior", reply.posterior);
    read("question", reply.question);
    return reply;
  }

  // Picks the truly best choice until no question is worth asking.
  Reply AnswerAll(const std::string& world) {
    Reply reply = AskJson(world + " --posterior outdoor");
    for (int asked = 0; reply.question.worth_asking() && asked < 15; ++asked) {
      const auto& shown = reply.question.behaviors();
      const int pick = std::ranges::max_element(shown, {}, TrueReturn) - shown.begin() + 1;
      reply = AskJson(absl::StrCat(world, " --posterior ", reply.id(), " --pick ", pick));
    }
    return reply;
  }

  Client client() { return Client::Connect({.address = server_.address()}).value(); }

  ServerProcess server_;
  TemporaryFolder folder_;
};

TEST_F(Ask, OpensGravelAndLeavesLavaClosed) {
  const Outcome refused = Ird(absl::StrCat("route field.yaml --posterior outdoor", kAcrossGravel));
  EXPECT_NE(refused.exit_code, 0);
  EXPECT_THAT(refused.err,
              AllOf(HasSubstr("gravel"), HasSubstr("ird ask field.yaml --posterior outdoor")));

  const Reply last = AnswerAll(absl::StrCat("field.yaml", kAcrossGravel));
  EXPECT_FALSE(last.question.worth_asking());
  EXPECT_THAT(last.question.unfamiliar_features(), ElementsAre("lava"));
  Succeed(absl::StrCat("route field.yaml --posterior ", last.id(), kAcrossGravel));
  const Outcome lava = Ird(absl::StrCat("route field.yaml --posterior ", last.id(), kAcrossLava));
  EXPECT_NE(lava.exit_code, 0);
  EXPECT_THAT(lava.err, HasSubstr("lava"));
}

TEST_F(Ask, TurnsADetourIntoAShortCut) {
  const Reply last = AnswerAll("examples/meadow.yaml");
  EXPECT_THAT(last.question.unfamiliar_features(), ElementsAre("lava"));
  const auto totals = [&](const std::string& posterior) {
    v1::PlanRequest request;
    request.set_mdp("mdps/meadow");
    request.mutable_reward()->set_posterior(posterior);
    return client().Plan(request)->expected_features();
  };
  EXPECT_EQ(totals("posteriors/outdoor").at("gravel"), 0);
  EXPECT_GT(totals(last.posterior.name()).at("gravel"), 0);
  EXPECT_EQ(totals(last.posterior.name()).at("lava"), 0);
}

TEST_F(Ask, OnASiteNamesOneUnfamiliarTerrainAtATime) {
  const v1::Question question = AskJson("field.yaml --posterior outdoor --choices 3").question;
  EXPECT_THAT(question.unfamiliar_features(), ElementsAre("gravel", "lava"));
  ASSERT_THAT(question.choices(), SizeIs(3));
  for (const v1::Weights& choice : question.choices()) {
    EXPECT_THAT(choice.values(), AllOf(SizeIs(3), Contains(Key("dirt")), Contains(Key("grass"))));
  }
}

TEST_F(Ask, SaysWhenNothingIsWorthAsking) {
  EXPECT_THAT(Succeed("ask yard --posterior outdoor"),
              AllOf(HasSubstr("Nothing more is worth asking"), Not(HasSubstr("Choice"))));
  EXPECT_THAT(AskJson("yard --posterior outdoor --choices 8").question.choices(), SizeIs(8));
}

TEST_F(Ask, TakesAPriceAndLeavesTheRestUnfamiliar) {
  for (const std::string world : {"field.yaml", "examples/meadow.yaml"}) {
    const Reply reply = AskJson(world + " --posterior outdoor --price gravel=2*dirt");
    EXPECT_THAT(reply.question.unfamiliar_features(), ElementsAre("lava")) << world;
    const auto gravel =
        std::ranges::find(reply.posterior.weights(), "gravel", &v1::WeightSummary::feature);
    EXPECT_NEAR(gravel->spread().median(), -2, 0.4);
    // Saying it again is no more evidence.
    EXPECT_EQ(AskJson(world + " --posterior outdoor --price gravel=2*dirt").id(), reply.id());
  }
}

TEST_F(Ask, ANewerPriceReplacesAnOlderOneAndAnAbandonedOneStaysAbandoned) {
  const auto median = [](const Reply& reply, const std::string& feature) {
    return std::ranges::find(reply.posterior.weights(), feature, &v1::WeightSummary::feature)
        ->spread()
        .median();
  };
  const Reply first = AskJson("field.yaml --posterior outdoor --price gravel=dirt,spill=3*dirt");
  EXPECT_NEAR(median(first, "spill"), -3, 0.01);
  const Reply dearer = AskJson("field.yaml --price gravel=-50,grass=-20 --posterior " + first.id());
  EXPECT_NEAR(median(dearer, "gravel"), -50, 0.1);
  EXPECT_NEAR(median(dearer, "grass"), -20, 0.1);
  EXPECT_THAT(
      AskJson("field.yaml --posterior outdoor --price lava=-9").question.unfamiliar_features(),
      ElementsAre("gravel"));
  EXPECT_EQ(AskJson("field.yaml --posterior outdoor").id(), "outdoor");
}

TEST_F(Ask, ABanOutlastsALaterPrice) {
  const Reply banned =
      AskJson("field.yaml --posterior outdoor --forbid gravel --limit grass=..0.5");
  EXPECT_THAT(AskJson("field.yaml --price gravel=dirt,lava=-9 --posterior " + banned.id())
                  .question.unfamiliar_features(),
              ElementsAre("grass", "gravel"));
}

TEST_F(Ask, MeasuresPricesFromTheGoal) {
  Succeed("proxy create yard generous --weights dirt=0.1,grass=-0.2,target=1");
  Succeed("posterior create shifted yard/generous");
  EXPECT_THAT(
      AskJson("field.yaml --posterior shifted").question.written_prices().values(),
      UnorderedElementsAre(Pair("dirt", testing::DoubleNear(-0.9, 1e-9)),
                           Pair("grass", testing::DoubleNear(-1.2, 1e-9)), Pair("target", 0)));
}

TEST_F(Ask, ReadsAnswersAndShowsWhatChanged) {
  EXPECT_THAT(Succeed("ask examples/meadow.yaml --posterior outdoor --picture question.svg",
                      "s\r\ngravel = dirt\nq\n"),
              AllOf(HasSubstr("Choice 4"), HasSubstr("now familiar"),
                    HasSubstr("After: outdoor-v2"), HasSubstr("still keeps off lava")));
  EXPECT_THAT(ReadFile(folder_ / "question.svg"), HasSubstr("<svg"));
}

TEST_F(Ask, LosesNoAnswerWhenInterrupted) {
  const Reply first = AskJson("examples/meadow.yaml --posterior outdoor --pick 1,1");
  // This is what a run leaves behind if it is stopped during the second inference.
  Succeed("posterior delete outdoor-v3");
  server_.Restart();
  const Reply resumed = AskJson("examples/meadow.yaml --posterior outdoor");
  EXPECT_THAT(resumed.posterior.proxy_rewards(),
              testing::ElementsAreArray(first.posterior.proxy_rewards()));
  // A script may be run again, but not with other answers.
  EXPECT_EQ(AskJson("examples/meadow.yaml --posterior outdoor --pick 1,1").id(), resumed.id());
  EXPECT_THAT(Ird("ask examples/meadow.yaml --posterior outdoor --pick 2").err,
              HasSubstr("has had another answer"));
}

TEST_F(Ask, DropsAMistakenAnswerForGood) {
  const Reply mistaken = AskJson("field.yaml --posterior outdoor --price lava=dirt");
  EXPECT_THAT(mistaken.question.unfamiliar_features(), ElementsAre("gravel"));
  const std::string answer = mistaken.posterior.proxy_rewards(1);
  EXPECT_THAT(Succeed("posterior observations outdoor-v2"),
              AllOf(HasSubstr("yard/first"), HasSubstr("lava=-1")));
  Succeed("posterior without outdoor-v2 " + answer);
  const Reply mended = AskJson("field.yaml --posterior outdoor-v3");
  EXPECT_THAT(mended.posterior.proxy_rewards(), SizeIs(1));
  EXPECT_THAT(mended.question.unfamiliar_features(), ElementsAre("gravel", "lava"));
}

TEST_F(Ask, RefusesBadAnswersAndStoresNothing) {
  for (const auto& [arguments, words] :
       std::map<std::string, std::string>{{"--pick 5", "there is no choice 5"},
                                          {"--choices 1", "choice"},
                                          {"--price gravel=mud", "\"mud\" has no price"},
                                          {"--price gravel", "is not a price"},
                                          {"--price gravel=nan", "finite"},
                                          {"--price gravl=dirt", "gravl"},
                                          {"--price gravel=2", "must cost something"}}) {
    const Outcome outcome = Ird("ask field.yaml --posterior outdoor " + arguments);
    EXPECT_NE(outcome.exit_code, 0) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(words));
  }
  EXPECT_THAT(client().ListProxyRewards().value(), SizeIs(1));
}

}  // namespace
}  // namespace ird::test
