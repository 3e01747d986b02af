// The real `ird` against the real server.
#include <gmock/gmock.h>
#include <google/protobuf/struct.pb.h>
#include <google/protobuf/util/json_util.h>
#include <gtest/gtest.h>
#include <sys/stat.h>

#include <filesystem>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "ird/v1/plan.pb.h"
#include "ird/v1/resources.pb.h"
#include "tests/support/server_process.h"

namespace ird::test {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::StartsWith;

constexpr char kCorridor[] = R"(horizon: 2
grid:
  map: |
    S.G
  terrains:
    "S": {features: dirt, start: true}
    ".": dirt
    "G": {features: target, goal: true}
)";

template <typename Message>
Message FromJson(const std::string& json) {
  Message message;
  EXPECT_TRUE(google::protobuf::util::JsonStringToMessage(json, &message).ok()) << json;
  return message;
}

MATCHER_P2(Fails, code, words, "") {
  *result_listener << "exit code " << arg.exit_code << ": " << arg.err;
  return arg.exit_code == code && arg.out.empty() && arg.err.find(words) != std::string::npos;
}

class Cli : public testing::Test {
 protected:
  explicit Cli(const std::vector<std::string>& flags = {}) : server_(flags) {
    std::filesystem::create_directory_symlink(IRD_SOURCE_DIR "/examples", folder_ / "examples");
    folder_.Write("corridor.yaml", kCorridor);
  }

  Outcome Ird(const std::string& line, std::map<std::string, std::string> environment = {}) {
    environment.emplace("IRD_SERVER", server_.address());
    return RunIrd(absl::StrSplit(line, ' ', absl::SkipEmpty()),
                  {.environment = environment, .folder = folder_.path()});
  }

  std::string Output(const std::string& line) {
    const Outcome outcome = Ird(line);
    EXPECT_EQ(outcome.exit_code, 0) << line << '\n' << outcome.err;
    return outcome.out;
  }

  std::string LearnInTheYard() {
    Output("mdp create yard examples/yard.yaml");
    Output("proxy create yard first --weights dirt=-1,grass=-3");
    return Output("posterior create outdoor yard/first");
  }

  std::vector<std::string> Lines(const std::string& file) const {
    return absl::StrSplit(ReadFile(folder_ / file), '\n', absl::SkipEmpty());
  }

  TemporaryFolder folder_;
  ServerProcess server_;
};

TEST_F(Cli, TheMainJobShunsLavaAndSaysWhy) {
  EXPECT_THAT(LearnInTheYard(),
              AllOf(HasSubstr("rests on yard/first"), ContainsRegex("grass .* -3  0 to 1.25\n")));
  const std::string plan = "plan examples/volcano.yaml --posterior outdoor";
  const auto reply = FromJson<v1::PlanResponse>(Output(plan + " --json"));
  EXPECT_EQ(reply.expected_features().at("lava"), 0);
  EXPECT_EQ(reply.goal_probability(), 1);
  const std::string text = Output(plan + " --explain --picture a.png --heat-map b.svg");
  EXPECT_THAT(text, AllOf(HasSubstr("Never seen in training: lava."), HasSubstr("Caution costs"),
                          Not(HasSubstr("→~")), Not(HasSubstr("\x1b"))));
  EXPECT_THAT(ReadFile(folder_ / "a.png"), StartsWith("\x89PNG"));
  EXPECT_THAT(ReadFile(folder_ / "b.svg"), HasSubstr("</svg>"));
  EXPECT_THAT(Output(plan + " --color always"), HasSubstr("\x1b["));
}

TEST_F(Cli, ResourcesAreListedAndDeletedInOrder) {
  LearnInTheYard();
  EXPECT_THAT(Output("mdp list"), ContainsRegex("\nyard +grid of 16 x 9 cells"));
  EXPECT_THAT(Output("proxy list"), ContainsRegex("\nyard/first +written +dirt=-1,grass=-3\n"));
  EXPECT_THAT(Output("posterior list"), ContainsRegex("\noutdoor .* yard/first\n"));
  EXPECT_THAT(Ird("mdp delete yard"), Fails(4, "first"));
  EXPECT_THAT(Ird("mdp create yard corridor.yaml"), Fails(4, "yard"));
  Output("posterior delete posteriors/outdoor");
  Output("proxy delete mdps/yard/proxyRewards/first");
  Output("mdp delete yard");
  EXPECT_THAT(FromJson<v1::ListMdpsResponse>(Output("mdp list --json")).mdps(), IsEmpty());
  EXPECT_THAT(Ird("mdp get yard"), Fails(3, "yard"));
}

TEST_F(Cli, AStoredWorldReadsBackFromItsJson) {
  Output("mdp create yard examples/yard.yaml");
  folder_.Write("copy.json", Output("mdp get yard --json"));
  EXPECT_EQ(Output("plan copy.json --weights dirt=-1,grass=-3 --json"),
            Output("plan yard --weights dirt=-1,grass=-3 --json"));
}

TEST_F(Cli, InferenceFlagsReachTheServer) {
  folder_.Write("others.yaml", "- {dirt: -3}\n- {target: -1}\n");
  Output("mdp create corridor corridor.yaml");
  Output("proxy create corridor first --weights dirt=-1");
  const auto posterior = FromJson<v1::Posterior>(
      Output("posterior create a corridor/first "
             "--json --normalizer sample --beta 0.5 --samples 400 --seed 010 "
             "--prior-mean dirt=-1 --prior-stddev dirt=2 --alternatives others.yaml"));
  const v1::InferenceOptions& options = posterior.options();
  EXPECT_EQ(options.normalizer(), v1::NORMALIZER_SAMPLE);
  EXPECT_EQ(options.beta(), 0.5);
  EXPECT_EQ(options.sample_count(), 400);
  EXPECT_EQ(options.seed(), 10);
  EXPECT_EQ(options.prior().mean().at("dirt"), -1);
  EXPECT_EQ(options.prior().stddev().at("dirt"), 2);
  EXPECT_EQ(options.alternative_proxies_size(), 2);
}

// Two steps on dirt, which weighs -1 or -3.
TEST_F(Cli, RiskFlagsReachTheServer) {
  folder_.Write("samples.csv", "dirt,target\n-1,0\n-3,0\n");
  Output("mdp create corridor corridor.yaml");
  Output("proxy create corridor first --weights dirt=-1");
  Output("posterior create two corridor/first --import samples.csv");
  const auto objective = [&](const std::string& flags) {
    const std::string plan = "plan corridor --posterior two --json --baseline none --no-fence ";
    return FromJson<v1::PlanResponse>(Output(plan + flags)).objective();
  };
  EXPECT_NEAR(objective("--alpha 0"), -4, 1e-9);
  EXPECT_NEAR(objective("--alpha 1 --scope trajectory"), -6, 1e-6);
}

TEST_F(Cli, SamplesExportExactlyAndNamesAreNotFormulas) {
  folder_.Write(
      "odd.yaml",
      R"({horizon: 2, grid: {map: "ab", start: [0, 0], terrains: {a: "=1+1", b: "x,\"y"}}})");
  folder_.Write("weights.yaml", R"({"=1+1": -1})");
  Output("mdp create odd odd.yaml");
  Output("proxy create odd first --weights weights.yaml");
  const auto drawn =
      FromJson<v1::Posterior>(Output("posterior create a odd/first --csv a.csv --json"));
  EXPECT_EQ(Lines("a.csv").front(), R"('=1+1,"x,""y")");
  const auto read =
      FromJson<v1::Posterior>(Output("posterior create b odd/first --import a.csv --json"));
  EXPECT_THAT(read.samples().feature_names(), ElementsAre("=1+1", "x,\"y"));
  EXPECT_TRUE(std::ranges::equal(read.samples().weights(), drawn.samples().weights()));
}

TEST_F(Cli, APolicyExportsARowForEachStepAndState) {
  Output("plan corridor.yaml --weights dirt=-1 --horizon 3 --csv policy.csv");
  const std::vector<std::string> rows = Lines("policy.csv");
  ASSERT_EQ(rows.size(), 1 + 3 * 3);
  EXPECT_EQ(rows[0], "step,state,action,probability,x,y");
  EXPECT_EQ(rows[1], "0,0,3,1,0,0");  // Right, from the start,
  EXPECT_EQ(rows[5], "1,1,3,1,1,0");  // and right again.
}

TEST_F(Cli, ATabularPlanIsToldInTheFilesNames) {
  folder_.Write("shift.yaml", R"(horizon: 50
tabular:
  states: [idle, busy]
  actions: [wait, work]
  start: idle
  transitions: {idle: {wait: idle, work: busy}, busy: {wait: busy, work: idle}}
  features: {output: {busy: 1}}
)");
  EXPECT_THAT(
      Output("plan shift.yaml --weights output=1"),
      ContainsRegex("0  idle +work\n +1  busy +wait\nand the same to the end\n.*output 49"));
}

TEST_F(Cli, APlanSaysWhenTheFenceStoppedIt) {
  LearnInTheYard();
  folder_.Write("cut.yaml", absl::StrReplaceAll(kCorridor, {{"\".\": dirt", "\".\": lava"}}));
  EXPECT_THAT(Output("plan cut.yaml --posterior outdoor --horizon 10"),
              AllOf(HasSubstr("probability 0%"), HasSubstr("The fence stopped it")));
}

TEST_F(Cli, TheServersRefusalsPointAtTheLine) {
  folder_.Write("slippery.yaml", absl::StrCat(kCorridor, "  slip: 1.5\n"));
  EXPECT_THAT(Ird("mdp create a slippery.yaml"), Fails(2, "slippery.yaml:9: "));
  EXPECT_THAT(Ird("plan slippery.yaml --weights dirt=-1"), Fails(2, "slippery.yaml:9: "));
  EXPECT_THAT(Ird("plan corridor.yaml --weights drit=-1"), Fails(2, "--weights: \"drit\""));
}

TEST_F(Cli, BadArgumentsAreUsageErrors) {
  for (const auto& [line, words] : std::vector<std::pair<std::string, std::string>>{
           {"", "Commands:"},
           {"mdp", "create"},
           {"plan", "WORLD"},
           {"plan corridor.yaml", "exactly one of"},
           {"plan corridor.yaml --weights a=1 --posterior b", "exactly one of"},
           {"plan corridor.yaml --weights a=1 --explain", "needs --posterior"},
           {"plan corridor.yaml --alpha nan", "--alpha: \"nan\""},
           {"plan corridor.yaml --alpha 0 --alpha 1", "more than once"},
           {"plan corridor.yaml --scope all", "step, trajectory"},
           {"plan corridor.yaml --picture a.jpg", ".png or .svg"},
           {"plan yard --weights a=1 --horizon 3", "--horizon"},
           {"proxy get \x1b[2J", "\"\\x1b[2J\" does not name"}}) {
    EXPECT_THAT(Ird(line), Fails(2, words)) << line;
  }
  EXPECT_THAT(Output("--version"), ContainsRegex("^ird [0-9]+\\.[0-9]+\\.[0-9]+\n$"));
  EXPECT_THAT(Output("posterior create --help"), HasSubstr("Usage: ird posterior create"));
}

TEST_F(Cli, WithNoServerItSaysHowToStartOne) {
  server_.Stop();
  EXPECT_THAT(Ird("mdp list"), Fails(5, "Start one with `ird-server"));
}

TEST_F(Cli, SharedFlagsMayComeBeforeTheCommand) {
  const Outcome outcome = Ird("--json --server " + server_.address() + " mdp list",
                              {{"IRD_SERVER", "unix:" + folder_ / "none"}});
  EXPECT_THAT(outcome.out, StartsWith("{\"mdps\":[]")) << outcome.err;
}

TEST_F(Cli, TheDemoLeavesNothingOnANamedServer) {
  EXPECT_THAT(Output("demo --server " + server_.address()), HasSubstr("IRD robot"));
  EXPECT_THAT(FromJson<v1::ListMdpsResponse>(Output("mdp list --json")).mdps(), IsEmpty());
}

TEST(Demo, RunsAnywhereOnAServerOfItsOwn) {
  const TemporaryFolder folder;
  const Outcome demo = RunIrd({"demo"}, {.environment = {{"IRD_STORE", folder / "real.db"},
                                                         {"IRD_CA_FILE", folder / "missing.pem"}},
                                         .folder = folder.path()});
  ASSERT_EQ(demo.exit_code, 0) << demo.err;
  // Thirteen moves in a straight line, eight of them over lava.
  EXPECT_THAT(demo.out,
              ContainsRegex("\nliteral robot +8 +13 +100%\nIRD robot +0 +[0-9]+ +100%\n"));
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST(Demo, ItsServerEndsEvenIfItIsKilled) {
  const TemporaryFolder folder;
  // Nobody reads this pipe, so the demo waits there with its server running.
  ASSERT_EQ(mkfifo((folder / "picture.png").c_str(), 0600), 0);
  Process demo({IRD_BIN_DIR "/ird", "demo", "--picture", folder / "picture.png"});
  const std::string children =
      absl::StrCat("/proc/", demo.pid(), "/task/", demo.pid(), "/children");
  ASSERT_TRUE(Eventually([&] { return !ReadFile(children).empty(); }));
  const std::string program = absl::StrCat("/proc/", std::stoi(ReadFile(children)), "/exe");
  std::error_code error;
  ASSERT_TRUE(
      Eventually([&] { return std::filesystem::equivalent(program, kServerBinary, error); }));
  demo.Signal(SIGKILL);
  EXPECT_TRUE(Eventually([&] { return !std::filesystem::exists(program, error); }));
}

TEST(CliCredentials, TokensAndCertificatesCarryTheirRoles) {
  const TemporaryFolder folder;
  ASSERT_EQ(RunProgram({IRD_SOURCE_DIR "/tools/credentials.sh", folder / "keys"}).exit_code, 0);
  const ServerProcess server({"--credentials=" + folder / "keys"});
  const auto ird = [&](const std::string& line,
                       std::map<std::string, std::string> environment = {}) {
    environment.emplace("IRD_SERVER", server.address());
    return RunIrd(absl::StrSplit(line, ' '),
                  {.environment = environment, .folder = folder / "keys"});
  };
  const std::string token = ReadFile(folder / "keys/designer.token");
  EXPECT_THAT(ird("mdp list --ca-file ca.pem"), Fails(6, "--token-file"));
  EXPECT_EQ(ird("mdp list --ca-file ca.pem --token-file robot.token").exit_code, 0);
  EXPECT_THAT(ird("mdp delete a --ca-file ca.pem --cert-file robot.pem --key-file robot.key"),
              Fails(6, "robot"));
  EXPECT_THAT(ird("mdp delete a", {{"IRD_CA_FILE", "ca.pem"}, {"IRD_TOKEN", token}}),
              Fails(3, "mdps/a"));
  EXPECT_THAT(ird("mdp list --cert-file robot.pem --key-file designer.key"),
              Fails(2, "designer.key: "));
  EXPECT_THAT(ird("mdp list --tls --token-file robot.token"), Fails(5, "--ca-file vouches"));
}

}  // namespace
}  // namespace ird::test
