// Worlds that people type, and the formats of Moving AI and Gymnasium.

#include <random>

#include "absl/strings/str_replace.h"
#include "google/protobuf/util/json_util.h"
#include "tests/formats/folder.h"

namespace ird::formats {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

constexpr char kYard[] = R"(horizon: 12
grid:
  map: |
    #.,
    S!G
  terrains:
    ".": dirt
    ",": {features: {grass: 1, wet: 0.5}}
    "#": {blocked: true}
    "!": {features: [dirt, wet], keep_out: yes}
    S: {features: dirt, start: true}
    G: {features: target, goal: true}
  diagonal: true
  slip: 0.25
  frame: {resolution: 0.05, origin: [1, 2, 0.5]}
  layers:
    slope: [[0, 1, 2], [3, 4, 5]]
)";

constexpr char kWorker[] = R"(horizon: 3
tabular:
  states: [idle, busy, done]
  actions: [wait, work]
  start: {idle: 0.25, busy: 3/4}
  transitions:
    busy: {work: done, wait: idle}
    idle: {wait: idle, work: {busy: 0.9, idle: 0.1}}
    done: done
  features:
    output: {busy: 2}
    effort: {idle: {work: 1}, busy: 3}
)";

constexpr char kArena[] = "type octile\nheight 2\nwidth 4\nmap\n.GS@\nOTW.\n";

constexpr char kLake[] = R"({"n_states": 2, "n_actions": 1, "max_episode_steps": 7,
"initial_state_distrib": [1, 0], "P": {
"1": {"0": [[1.0, 0, -1, true]]},
"0": {"0": [[0.5, 1, 4, false], [0.25, 1, -100, false], [0.25, 0, 8, true]]}}})";

std::string With(const std::string& text, const std::string& from, const std::string& to) {
  EXPECT_THAT(text, HasSubstr(from));
  return absl::StrReplaceAll(text, {{from, to}});
}

TEST(GridFile, GivesTheMessage) {
  EXPECT_THAT(WorldOf(kYard), IsMdp(R"(horizon: 12 grid {
    rows: ["#.,", "S!G"]
    terrains { symbol: "." features { key: "dirt" value: 1 } }
    terrains { symbol: "," features { key: "grass" value: 1 } features { key: "wet" value: 0.5 } }
    terrains { symbol: "#" blocked: true }
    terrains { symbol: "!" features { key: "dirt" value: 1 } features { key: "wet" value: 1 } keep_out: true }
    terrains { symbol: "S" features { key: "dirt" value: 1 } }
    terrains { symbol: "G" features { key: "target" value: 1 } goal: true }
    layers { name: "slope" values: [0, 1, 2, 3, 4, 5] }
    start { x: 0 y: 1 } diagonal: true slip: 0.25
    frame { resolution: 0.05 origin { x: 1 y: 2 yaw: 0.5 } } })"));
}

TEST(GridFile, TakesOtherWaysToWriteIt) {
  const v1::Mdp expected = WorldOf(kYard);
  for (const std::string& text :
       {With(kYard, "#.,\n    S!G", "# . ,  \n\n    S ! G"),
        With(kYard, "keep_out: yes", "KeepOut: TRUE"),
        With(With(kYard, ", start: true", ""), "  slip", "  start: [0, 1]\n  slip"),
        With(With(kYard, "S: {features: dirt", "S: {features: *d"), "\".\": dirt",
             "\".\": &d dirt"),
        With(kYard, "[[0, 1, 2], [3, 4, 5]]", "[0, 1., +2, 3e0, '4', 5]")}) {
    EXPECT_THAT(WorldOf(text), IsMdp(expected)) << text;
  }
}

TEST(TabularFile, GivesTheMessage) {
  EXPECT_THAT(WorldOf(kWorker), IsMdp(R"(horizon: 3 tabular {
    state_count: 3 action_count: 2
    states:        [0, 0,   0,   1, 1, 2, 2]
    actions:       [0, 1,   1,   0, 1, 0, 1]
    next_states:   [0, 1,   0,   0, 2, 2, 2]
    probabilities: [1, 0.9, 0.1, 1, 1, 1, 1]
    initial_distribution: [0.25, 0.75, 0]
    features { name: "output" values: [0, 2, 0] }
    features { name: "effort" values: [0, 1, 3, 3, 0, 0] } })"));
}

TEST(TabularFile, KeepsItsNames) {
  const World world = Folder{{"w", kWorker}}.Read("w");
  EXPECT_THAT(world.state_names, ElementsAre("idle", "busy", "done"));
  EXPECT_THAT(world.action_names, ElementsAre("wait", "work"));
}

TEST(TabularFile, TakesNumberedStatesAndArraysInFiles) {
  const Folder folder = {
      {"a/typed.yaml",
       "tabular: {states: 2, actions: 1, start: 1, transitions: {0: 1, 1: {0: 0}}}"},
      {"a/arrays.yaml",
       "tabular: {state_count: 2, action_count: 1, states: [0, 1], actions: [0, 0],"
       "next_states: next.npy, probabilities: [1, 1], initial_distribution: [0, 1]}"},
      {"a/next.npy", Npy("<i8", "(2,)", Bytes<int64_t>({1, 0}))}};
  EXPECT_THAT(folder.Read("a/arrays.yaml").mdp.tabular().next_states(), ElementsAre(1, 0));
  EXPECT_THAT(folder.Read("a/typed.yaml").mdp, IsMdp(folder.Read("a/arrays.yaml").mdp));
}

TEST(MovingAi, OpensGroundAndSwampAlone) {
  const v1::Grid grid = WorldOf(kArena).grid();
  EXPECT_THAT(grid.rows(), ElementsAre(".GS@", "OTW."));
  EXPECT_TRUE(grid.diagonal());
  std::string legend;
  for (const v1::Terrain& terrain : grid.terrains()) {
    legend +=
        terrain.symbol() + (terrain.blocked() ? "-" : terrain.features().begin()->first) + " ";
  }
  EXPECT_EQ(legend, ".ground Gground Sswamp @- O- T- W- ");
  EXPECT_THAT(WorldOf("Type\tOctile\n\nWIDTH  4 \nHeight 2\nMap\n.gs@ \notw.\n\n"),
              IsMdp(WorldOf(kArena)));
}

TEST(Gymnasium, EndsEpisodesInAnAddedStateAndAveragesRewards) {
  EXPECT_THAT(WorldOf(kLake), IsMdp(R"(horizon: 7 tabular {
    state_count: 3 action_count: 1
    states: [0, 0, 0, 1, 2] actions: [0, 0, 0, 0, 0] next_states: [1, 1, 2, 2, 2]
    probabilities: [0.5, 0.25, 0.25, 1, 1] initial_distribution: [1, 0, 0] terminals: 2
    features { name: "reward" values: [-21, -1, 0] } })"));
  const Folder endless = {{"w", With(With(kLake, ": 7", ": null"), "true", "false")}};
  EXPECT_THAT(endless.Refusal("w"), HasSubstr("--horizon"));
  EXPECT_EQ(endless.Read("w", {.horizon = 30}).mdp.horizon(), 30);
}

TEST(EveryTextFormat, ReadsTheSameHoweverSaved) {
  for (const std::string text : {kYard, kWorker, kArena, kLake}) {
    for (const std::string& saved :
         {"\xEF\xBB\xBF" + text, With(text, "\n", "\r\n"), With(text, "\n", "\r"),
          With(text, "\n", "  \n"), "\n\n" + text + "\n\n"}) {
      EXPECT_THAT(WorldOf(saved), IsMdp(WorldOf(text))) << saved;
    }
  }
}

TEST(EveryTextFormat, ReadsBackFromProtobufJson) {
  std::mt19937_64 random(1);
  v1::Mdp noisy = WorldOf(kYard);
  noisy.mutable_grid()->mutable_layers(0)->set_name("a \"name\": <é>\\");
  for (double& value : *noisy.mutable_grid()->mutable_layers(0)->mutable_values()) {
    value = std::ldexp(std::normal_distribution()(random), static_cast<int>(random() % 200) - 100);
  }
  for (const v1::Mdp& mdp : {noisy, WorldOf(kWorker), WorldOf(kArena), WorldOf(kLake)}) {
    for (const bool verbose : {false, true}) {
      google::protobuf::util::JsonPrintOptions options;
      options.add_whitespace = options.always_print_primitive_fields =
          options.preserve_proto_field_names = verbose;
      std::string json;
      ASSERT_TRUE(google::protobuf::util::MessageToJsonString(mdp, &json, options).ok());
      EXPECT_THAT(WorldOf(json), IsMdp(mdp)) << json;
    }
  }
}

TEST(EveryTextFormat, NamesTheLineAndTheCause) {
  const struct {
    const char *text, *from, *to, *place, *cause;
  } cases[] = {
      {kYard, "slip:", "slop:", ":14: slop", "unknown key"},
      {kYard, "slip: 0.25", "slip: 0,25", ":14: slip", "found \"0,25\""},
      {kYard, "slip: 0.25", "slip: .nan", ":14: slip", "finite"},
      {kYard, "slip: 0.25", "diagonal: no", ":14:", "already given on line 13"},
      {kYard, "slip: 0.25", "Diagonal: no", ":14:", "second time"},
      {kYard, "  slip", "\tslip", ":14:", "tab"},
      {kYard, "horizon: 12", "horizon: 1.5", ":1: horizon", "whole number"},
      {kYard, "S!G", "S!GG", ":5:", "4 cells, and the first has 3"},
      {kYard, "S!G", "S!x", ":5:", "symbol \"x\" of cell 2"},
      {kYard, "\"#\":", "#:", ":4:", "comment"},
      {kYard, "map: |", "map: >", ":3:", "map: |"},
      {kYard, "S!G", "SSG", ":11:", "not 2 times"},
      {kYard, "{blocked: true}", "blocked", ":9:", "write {blocked: true}"},
      {kYard, "{blocked: true}", "{blocked}", ":9: blocked", "found nothing"},
      {kYard, "[3, 4, 5]", "[3, 4]", ":17: slope", "a list of 3"},
      {kYard, "[[0, 1, 2], [3, 4, 5]]", "[[0, 1], [2, 3], [4, 5]]", ":17: slope",
       "(3, 2); one feature is (2, 3)"},
      {kYard, "[[0, 1, 2], [3, 4, 5]]", "gone.npy", ":17: slope", "gone.npy: No such file"},
      {kYard, "dirt\n", "caf\xE9\n", ":7:", "not UTF-8"},
      {kYard, "horizon: 12", "horizon: 12\n---", ":3:", "second document"},
      {kYard, "slip:", "\"\\e[2J\":", ":14:", "\"\\x1b[2J\": unknown key"},
      {kWorker, "idle: 0.1", "idle: 0.175", ":8:", "state \"idle\", action \"work\" sum to 1.075"},
      {kWorker, "work: done, ", "", ":7:", "state \"busy\", action \"work\" leads nowhere"},
      {kWorker, "work: done", "work: dome", ":7:", "found \"dome\""},
      {kWorker, "    done: done\n", "", ":6:", "state \"done\" is missing"},
      {kWorker, "[wait, work]", "2000000", ":4:", "as arrays"},
      {kArena, "OTW.\n", "", ": ", "1 rows, and the height is 2"},
      {kArena, "OTW.", "OTW", ":6:", "the width is 4"},
      {kArena, "OTW.", "OTx.", ":6:", "cell 2"},
      {kArena, "octile", "hex", ":1:", "type hex"},
      {kArena, "height 2", "height 2000000000", ":4:", "at most"},
      {kLake, "[1.0, 0,", "[1.0, 2,", ":3:", "from 0 to 1, found \"2\""},
      {kLake, "[0.5, 1,", "[0.575, 1,", ":4:", "state 0, action 0 sum to 1.075"},
      {kLake, "[1, 0]", "[1]", ":2:", "each of the 2 states"},
  };
  for (const auto& [text, from, to, place, cause] : cases) {
    EXPECT_THAT(RefusalOf(With(text, from, to)),
                AllOf(StartsWith(absl::StrCat("w.yaml", place)), HasSubstr(cause)));
  }
  EXPECT_EQ(RefusalOf("# nothing\n"), "w.yaml: the file is empty");
}

TEST(Document, RefusesWhatWouldGrowWithoutBound) {
  EXPECT_THAT(RefusalOf(std::string(100000, '[')), HasSubstr("levels deep"));
  EXPECT_THAT(RefusalOf("a: &a [*a]"), HasSubstr("no complete anchor"));
  std::string text = absl::StrCat("a0: &a0 ", std::string(10000, 'x'), "\n");
  for (int i = 1; i < 40; ++i)
    absl::StrAppend(&text, "a", i, ": &a", i, " [*a", i - 1, ", *a", i - 1, "]\n");
  EXPECT_THAT(RefusalOf(text), HasSubstr("aliases repeat too much"));
}

TEST(SourceMap, PlacesAServersRefusal) {
  const SourceMap sources = Folder{{"yard.yaml", kYard}}.Read("yard.yaml").sources;
  const auto locate = [&](const std::string& message) {
    const size_t colon = message.find(": ");
    return std::string(
        sources.Locate("mdp", Invalid(message.substr(0, colon), message.substr(colon + 2)))
            .message());
  };
  EXPECT_EQ(locate("mdp.grid.rows[1]: bad"), "yard.yaml:5: grid.rows[1]: bad");
  EXPECT_EQ(locate("mdp.grid.terrains[1].features[\"wet\"]: bad"),
            "yard.yaml:8: grid.terrains[1].features[\"wet\"]: bad");
  EXPECT_EQ(locate("mdp.grid.layers[0].values[4]: 1.5: bad"),
            "yard.yaml:17: grid.layers[0].values[4]: 1.5: bad");
  EXPECT_EQ(locate("mdp: bad"), "yard.yaml: bad");
  EXPECT_EQ(locate("mdp_id: bad"), "mdp_id: bad");
}

TEST(ReadFile, SaysWhyItCannot) {
  EXPECT_THAT(std::string(ReadFile("no/such.yaml").status().message()),
              HasSubstr("no/such.yaml: No such file"));
  EXPECT_THAT(std::string(ReadFile(testing::TempDir()).status().message()),
              HasSubstr("not a file"));
}

}  // namespace
}  // namespace ird::formats
