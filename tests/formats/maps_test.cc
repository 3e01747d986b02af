// ROS maps, their images, and site files.

#include <cmath>
#include <random>

#include "absl/strings/str_join.h"
#include "tests/formats/folder.h"

namespace ird::formats {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using Changes = std::map<std::string, std::string>;

Folder MapOf(const std::string& image, const Changes& changes = {}) {
  return {{"maps/m.yaml", RosYaml("m.img", changes)}, {"maps/m.img", image}};
}

World Read(const std::string& image, const Changes& changes = {}) {
  return MapOf(image, changes).Read("maps/m.yaml");
}

std::string Refusal(const std::string& image, const Changes& changes = {}) {
  return MapOf(image, changes).Refusal("maps/m.yaml");
}

// The rows, with a space between them.
std::string Drawn(const World& world) { return absl::StrJoin(world.mdp.grid().rows(), " "); }

TEST(RosMap, GivesTheMessage) {
  const Folder folder =
      MapOf(Pgm(2, {0, 254, 205, 255}), {{"resolution", "0.05"}, {"origin", "[-1, 2, 0.5]"}});
  EXPECT_THAT(folder.Read("maps/m.yaml", {.keep_yaw = true}).mdp, IsMdp(R"(grid {
    rows: ["#.", "?."]
    terrains { symbol: "." features { key: "free" value: 1 } }
    terrains { symbol: "#" features { key: "occupied" value: 1 } blocked: true }
    terrains { symbol: "?" features { key: "unknown" value: 1 } blocked: true }
    diagonal: true frame { resolution: 0.05 origin { x: -1 y: 2 yaw: 0.5 } } })"));
  EXPECT_FALSE(
      folder.Read("maps/m.yaml", {.allow_unknown = true}).mdp.grid().terrains(2).blocked());
}

TEST(RosMap, IgnoresTheYawAsNav2Does) {
  for (const char* origin : {"[0, 0, 1.0]", "[-15.4, -30.9, -nan]", "[0, 0, .NaN]"}) {
    const World world = Read(Pgm(1, {254}), {{"origin", origin}});
    EXPECT_EQ(world.mdp.grid().frame().origin().yaw(), 0);
    EXPECT_THAT(world.notes, ElementsAre(HasSubstr("is ignored")));
  }
  EXPECT_THAT(Refusal(Pgm(1, {254}), {{"origin", "[nan, 0, 0]"}}), HasSubstr("finite"));
}

TEST(RosMap, PointsToTheImageBesideIt) {
  EXPECT_THAT(Refusal(Pgm(1, {254}), {{"image", "/home/robot/m.img"}}),
              HasSubstr("write image: m.img"));
}

TEST(Site, KeepsOutOfPaintOfAnyColour) {
  // Translucent black, yellow, pure green, a pale wash; then white and wholly clear.
  const std::string paint = Png(6, 8, 6, {0,   0,   0,   90,  255, 255, 0,   255, 0, 255, 0, 255,
                                          255, 230, 230, 255, 255, 255, 255, 255, 0, 0,   0, 0});
  for (const std::string mask : {"k.png", "k.yaml"}) {
    const Folder folder = {{"s.yaml", "site: {map: m.yaml, keep_out: " + mask + "}"},
                           {"m.yaml", RosYaml("m.pgm")},
                           {"m.pgm", Pgm(6, std::vector<uint8_t>(6, 254))},
                           {"k.yaml", RosYaml("k.png")},
                           {"k.png", paint}};
    const World world = folder.Read("s.yaml");
    EXPECT_EQ(Drawn(world), "!!!!..");
    EXPECT_EQ(world.notes.size(), mask == "k.yaml" ? 1 : 0);
  }
}

TEST(Site, HasOneWayAislesAndLayersWithHoles) {
  Folder folder = {{"s.yaml",
                    "site: {map: m.yaml, one_way: {North: a.pgm, 3: b.pgm}, layers: {a: a.csv, b: "
                    "[[.nan, 1, 2]], c: c.npy}}"},
                   {"m.yaml", RosYaml("m.pgm")},
                   {"m.pgm", Pgm(3, {254, 254, 254})},
                   {"a.pgm", Pgm(3, {0, 254, 254})},
                   {"b.pgm", Pgm(3, {254, 254, 0})},
                   {"a.csv", "NaN;1;2"},
                   {"c.npy", Npy("<f4", "(1, 3)", Bytes<float>({NAN, 1, 2}))}};
  const World world = folder.Read("s.yaml");
  EXPECT_EQ(Drawn(world), "^.<");
  EXPECT_DOUBLE_EQ(world.mdp.grid().terrains(3).one_way(), M_PI / 2);
  ASSERT_EQ(world.mdp.grid().layers_size(), 3);
  for (const v1::Feature& layer : world.mdp.grid().layers())
    EXPECT_THAT(layer.values(), ElementsAre(testing::IsNan(), 1, 2));
  folder["s.yaml"] = "site: {map: m.yaml, one_way: {90: a.pgm}}";
  EXPECT_THAT(folder.Refusal("s.yaml"), HasSubstr("radians"));
}

TEST(RosMap, ComparesUnroundedDarknessWithItsThresholds) {
  const std::string image = Pgm(6, {0, 89, 90, 205, 206, 255});
  EXPECT_EQ(Drawn(Read(image)), "##??..");
  EXPECT_THAT(Read(image).notes, IsEmpty());
  EXPECT_EQ(Drawn(Read(image, {{"occupied_thresh", "1"}, {"free_thresh", "0"}})), "#????.");
  for (const char* negate : {"1", "true", "True"})
    EXPECT_EQ(Drawn(Read(image, {{"negate", negate}})), ".??###");

  const World saved = Read(image, {{"free_thresh", "0.25"}});
  EXPECT_EQ(Drawn(saved), "##?...");
  EXPECT_THAT(saved.notes, ElementsAre(HasSubstr("1 cells of grey 205")));
}

TEST(RosMap, ScalesBetweenItsThresholds) {
  const World world = Read(Pgm(5, {0, 102, 153, 191, 255}),
                           {{"mode", "Scale"}, {"free_thresh", "0.2"}, {"occupied_thresh", "0.8"}});
  EXPECT_EQ(Drawn(world), "#....");
  ASSERT_EQ(world.mdp.grid().layers_size(), 1);
  EXPECT_EQ(world.mdp.grid().layers(0).name(), "occupancy");
  EXPECT_THAT(world.mdp.grid().layers(0).values(), ElementsAre(0, 0.67, 0.33, 0.08, 0));
}

TEST(RosMap, TakesRawValuesUpToAHundred) {
  const World world = Read(Pgm(5, {0, 37, 100, 101, 255}), {{"mode", "RAW"}, {"negate", "1"}});
  EXPECT_EQ(Drawn(world), "..#??");
  EXPECT_THAT(world.mdp.grid().layers(0).values(), ElementsAre(0, 0.37, 0, 0, 0));
}

TEST(RosMap, TakesWhatIsNotOpaqueAsUnknownButInRawMode) {
  const std::string image = Png(3, 8, 4, {0, 255, 0, 254, 255, 0});
  EXPECT_EQ(Drawn(Read(image)), "#??");
  EXPECT_EQ(Drawn(Read(image, {{"mode", "scale"}})), "#??");
  EXPECT_EQ(Drawn(Read(image, {{"mode", "raw"}})), "..?");
}

TEST(RosMap, NamesTheFileAndTheCause) {
  const std::string image = Pgm(1, {0});
  for (const char* key :
       {"image", "resolution", "origin", "negate", "occupied_thresh", "free_thresh"}) {
    EXPECT_THAT(Refusal(image, {{key, ""}}),
                AllOf(HasSubstr("maps/m.yaml"), HasSubstr(absl::StrCat(key, " is missing"))));
  }
  EXPECT_THAT(Refusal(image, {{"mode", "binary"}}),
              HasSubstr("trinary, scale or raw, found \"binary\""));
  EXPECT_THAT(Refusal(image, {{"origin", "[0, 0]"}}), HasSubstr("[x, y, yaw]"));
  EXPECT_THAT(Refusal(image, {{"resolution", "0"}}), HasSubstr("above 0"));
  EXPECT_THAT(Refusal(image, {{"occupied_thresh", "65"}}), HasSubstr("from 0 to 1"));
  EXPECT_THAT(Refusal(image, {{"image", "gone.pgm"}}), HasSubstr("maps/gone.pgm: No such file"));
  EXPECT_THAT(Read(image, {{"mdoe", "raw"}}).notes, ElementsAre(HasSubstr("mdoe: ignored")));
}

std::vector<std::string> OneRowInEveryEncoding() {
  const std::string palette = Bytes<uint8_t>({254, 254, 254, 0, 0, 0, 205, 205, 205});
  return {
      Pgm(3, {0, 205, 254}),
      "P5\n# CREATOR: map_saver\n3 1\n# again\n255\n" + Bytes<uint8_t>({0, 205, 254}),
      "P5 3 1 65535\n" + Bytes<uint8_t>({0, 0, 205, 205, 254, 254}),
      "P5 3 1 15\n" + Bytes<uint8_t>({0, 9, 15}),
      "P2\n# comment\n3 1\n255\n0 205 254\n",
      "\xEF\xBB\xBFP2\r\n3  1\r\n1000\r\n0\t600\r\n1000\r\n",
      Png(3, 8, 0, {0, 205, 254}),
      Png(3, 16, 0, {0, 0, 205, 205, 254, 254}),
      Png(3, 8, 2, {0, 0, 255, 0, 255, 0, 255, 255, 0}),  // Blue, green and yellow, by their luma.
      Png(3, 8, 3, {1, 2, 0}, {{"PLTE", palette}}),
      Png(3, 8, 3, {1, 0, 2},
          {{"PLTE", palette.substr(0, 6) + "\xff\xff\xff"}, {"tRNS", std::string(1, 0)}}),
      Png(3, 8, 6, {0, 0, 0, 255, 255, 255, 255, 128, 255, 255, 255, 255}),
      Bmp(3, {0, 205, 254})};
}

TEST(MapImage, ReadsTheSameInEveryEncoding) {
  for (const std::string& image : OneRowInEveryEncoding())
    EXPECT_EQ(Drawn(Read(image)), "#?.") << Quoted(image);
  EXPECT_EQ(Drawn(Read(Bmp(2, {0, 0, 255, 0}))), "## .#");
}

TEST(MapImage, IsNeverReadWrongWhenTruncated) {
  for (const std::string& image : OneRowInEveryEncoding()) {
    for (size_t size = 0; size < image.size(); ++size) {
      const std::string refusal = Refusal(image.substr(0, size));
      if (refusal == "accepted") {
        EXPECT_EQ(Drawn(Read(image.substr(0, size))), "#?.") << Quoted(image) << " cut to " << size;
      } else {
        EXPECT_THAT(refusal, HasSubstr("maps/m.img: "));
      }
    }
  }
  EXPECT_THAT(Refusal("P5 3 2 255\nabcd"), HasSubstr("truncated"));
}

TEST(MapImage, IsDecodedOnlyInOurFormatsAndSizes) {
  for (const char* image :
       {"GIF89a\x01\x01", "\xFF\xD8\xFF\xE0", "<svg/>", "%!PS", "push graphic-context", "P7 332"}) {
    EXPECT_THAT(Refusal(image), HasSubstr("not a PGM"));
  }
  EXPECT_THAT(Refusal(Png(70000, 1, 0, std::vector<uint8_t>(8750))), HasSubstr("m.img"));
  EXPECT_THAT(Refusal("P5 60000 60000 255\nabc"), HasSubstr("at most"));
  const Folder odd = {{"m.yaml", RosYaml("'txt:m.svg[0]'")}, {"txt:m.svg[0]", Pgm(2, {0, 255})}};
  EXPECT_EQ(Drawn(odd.Read("m.yaml")), "#.");
}

// Black where `rows` has a #, grey where it has a ?, and otherwise white.
std::string Image(const std::vector<std::string>& rows) {
  std::vector<uint8_t> pixels;
  for (const char c : absl::StrJoin(rows, ""))
    pixels.push_back(c == '#' ? 0 : c == '?' ? 205 : 254);
  return Pgm(static_cast<int>(rows[0].size()), pixels);
}

Folder Site(const std::string& keys, const std::vector<std::string>& rows,
            const Changes& changes = {}) {
  return {{"site.yaml", "site:\n  map: m.yaml\n  " + keys},
          {"m.yaml", RosYaml("m.pgm", changes)},
          {"m.pgm", Image(rows)}};
}

std::string Legend(const World& world) {
  std::vector<std::string> entries;
  for (const v1::Terrain& terrain : world.mdp.grid().terrains()) {
    const std::map<std::string, double> features(terrain.features().begin(),
                                                 terrain.features().end());
    entries.push_back(terrain.symbol() + (terrain.keep_out() ? " keep-out" : ""));
    for (const auto& feature : features) entries.back() += " " + feature.first;
  }
  return absl::StrJoin(entries, ", ");
}

TEST(Site, HasATerrainForEachCombinationOfMasks) {
  Folder folder = Site(
      "floor: concrete\n  keep_out: k.pgm\n  terrains: {gravel: g.pgm, wet: w.pgm}", {"#......?"});
  folder["g.pgm"] = Image({"###..#.#"});
  folder["w.pgm"] = Image({"..##...?"});
  folder["k.pgm"] = Image({"#...##.."});
  const World world = folder.Read("site.yaml");
  EXPECT_EQ(Drawn(world), "#gWw!0.?");
  EXPECT_EQ(Legend(world),
            ". concrete, # occupied, ? unknown, g gravel, w wet, W gravel wet, ! keep-out "
            "concrete, 0 keep-out gravel");
  EXPECT_THAT(world.notes, IsEmpty());
}

std::string KeptOut(const std::vector<std::string>& mask, const Changes& mask_frame,
                    const Changes& map_frame = {}) {
  Folder folder = Site("keep_out: [k.yaml]", {"....", "....", "...."}, map_frame);
  folder["k.yaml"] = RosYaml("k.pgm", mask_frame);
  folder["k.pgm"] = Image(mask);
  return Drawn(folder.Read("site.yaml", {.keep_yaw = true}));
}

TEST(Site, PlacesMasksByTheirOwnFrames) {
  EXPECT_EQ(KeptOut({"#."}, {{"origin", "[2, 1, 0]"}}), ".... ..!. ....");
  EXPECT_EQ(KeptOut({".#"}, {{"resolution", "2"}}), ".... ..!! ..!!");
  EXPECT_EQ(KeptOut({"###"}, {{"origin", "[2, 0, 1.5707963]"}}), ".!.. .!.. .!..");
  EXPECT_EQ(KeptOut({"#"}, {{"origin", "[7, 23, 0]"}}, {{"origin", "[10, 20, 1.5707963]"}}),
            "...! .... ....");
  // A line that passes through no cell's centre.
  EXPECT_EQ(KeptOut({"########"}, {{"resolution", "0.25"}, {"origin", "[1, 1, 0]"}}),
            ".... .!!. ....");
}

TEST(Site, KeepsAMaskInTheMapsFrameCellForCell) {
  std::mt19937 random(3);
  std::uniform_real_distribution<double> number(-50, 50);
  for (int trial = 0; trial < 20; ++trial) {
    const Changes frame = {{"resolution", "0.03"},
                           {"origin", absl::StrCat("[", number(random), ",", number(random), ",",
                                                   number(random), "]")}};
    EXPECT_EQ(KeptOut({"#..#", ".#..", "#.##"}, frame, frame), "!..! .!.. !.!!");
  }
}

TEST(Site, AddsLayersAndPartialKeepOutLevels) {
  Folder folder = Site(
      "keep_out: lanes.yaml\n  layers: {slope: s.npy, speed: lanes.yaml, noise: n.csv}", {"..."});
  folder["s.npy"] = Npy("<f4", "(1, 3)", Bytes<float>({0.5, 1, 2}));
  folder["n.csv"] = "7,8,9\n";
  folder["lanes.yaml"] = RosYaml("lanes.pgm", {{"mode", "raw"}});
  folder["lanes.pgm"] = Pgm(3, {100, 40, 255});
  const World world = folder.Read("site.yaml");
  EXPECT_EQ(Drawn(world), "!..");
  std::vector<std::string> layers;
  for (const v1::Feature& layer : world.mdp.grid().layers()) {
    layers.push_back(layer.name() + " " + absl::StrJoin(layer.values(), " "));
  }
  EXPECT_THAT(layers, ElementsAre("keep_out_level 0 0.4 0", "slope 0.5 1 2", "speed 1 0.4 0",
                                  "noise 7 8 9"));
}

TEST(Site, SaysWhenAMaskDoesNotFit) {
  Folder folder = Site("terrains: {gravel: g.yaml}", {".."});
  folder["g.yaml"] = RosYaml("g.pgm", {{"origin", "[100, 0, 0]"}});
  folder["g.pgm"] = Image({"#"});
  EXPECT_THAT(folder.Read("site.yaml").notes,
              ElementsAre("site.yaml:3: gravel: this mask marks no open cell of the map"));
  folder["g.yaml"] = Image({"#"});
  EXPECT_THAT(folder.Refusal("site.yaml"),
              HasSubstr("site.yaml:3: gravel: g.yaml: the image is 1 x 1 and the map 2 x 1"));
}

}  // namespace
}  // namespace ird::formats
