#include "client/pictures/legend.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/text.h"

namespace ird::pictures {
namespace {

constexpr Colour kGoal = 0xf7d154;
constexpr Colour kWall = 0x4a4e57;
constexpr Colour kKeepOut = 0xe3b5c8;
constexpr Colour kFloor = 0xf3f1ec;

// Ground that a reader expects in a certain colour.
const std::map<std::string, Colour>& NaturalColours() {
  static const std::map<std::string, Colour> colours = {
      {"concrete", kFloor}, {"dirt", 0xeadfc8},    {"floor", kFloor},    {"free", kFloor},
      {"grass", 0xa9cf93},  {"gravel", 0xc2bdb6},  {"ground", 0xeadfc8}, {"ice", 0xd5ecf5},
      {"lava", 0xee6a45},   {"mud", 0xb59873},     {"plain", kFloor},    {"sand", 0xf2e2ac},
      {"swamp", 0x93b5a0},  {"unknown", 0xc5c9d0}, {"water", 0x9cc9ea},  {"wet_floor", 0x9cc9ea}};
  return colours;
}

std::string Label(const v1::Terrain& terrain) {
  constexpr size_t kMostFeatures = 3;
  const std::map<std::string, double> features(terrain.features().begin(),
                                               terrain.features().end());
  std::vector<std::string> words;
  for (const auto& [name, value] : features) {
    if (value == 0) continue;
    words.push_back(value == 1 ? Printable(name) : absl::StrCat(Printable(name), "=", value));
  }
  if (words.size() > kMostFeatures) {
    words.resize(kMostFeatures);
    words.back() = "…";
  }
  const std::string label = absl::StrJoin(words, "+");
  std::string role = terrain.goal() ? "goal" : terrain.keep_out() ? "keep out" : "";
  if (role.empty() && terrain.has_one_way()) {
    constexpr std::array kArrows = {"→", "↗", "↑", "↖", "←", "↙", "↓", "↘"};
    role = absl::StrCat("one way ",
                        kArrows[std::lround(terrain.one_way() / (std::numbers::pi / 4)) & 7]);
  }
  if (label.empty()) return terrain.blocked() ? "wall" : !role.empty() ? role : "plain";
  return !role.empty() && label != role ? absl::StrCat(label, " (", role, ")") : label;
}

}  // namespace

Colour Blend(Colour from, Colour to, double share) {
  Colour blend = 0;
  for (const int shift : {0, 8, 16}) {
    blend |= std::lround(std::lerp(from >> shift & 0xff, to >> shift & 0xff, share)) << shift;
  }
  return blend;
}

Colour SeriesColour(int index) {
  constexpr Colour kColours[] = {0x1660b8, 0x8c1d40, 0xe69f00, 0x00876c,
                                 0x8e5bc4, 0x56b4e9, 0x333333, 0xcc79a7};
  return kColours[index % std::size(kColours)];
}

int IndexOf(const std::string& label, std::vector<std::string>& labels) {
  const int index = std::ranges::find(labels, label) - labels.begin();
  if (index == std::ssize(labels)) labels.push_back(label);
  return index;
}

Legend::Legend(const std::vector<Panel>& panels) {
  for (const Panel& panel : panels) {
    for (const Path& path : panel.paths) IndexOf(path.label, paths_);
    const SymbolCounts counts = CountSymbols(*panel.grid);
    for (const v1::Terrain& terrain : panel.grid->terrains()) {
      const char symbol = terrain.symbol()[0];
      const std::string label = Label(terrain);
      const bool known = std::ranges::any_of(terrains_, [&](const TerrainKey& key) {
        return key.symbol == symbol && key.label == label;
      });
      if (known || counts[static_cast<unsigned char>(symbol)] == 0) continue;
      terrains_.push_back({symbol, label, ColourOf(terrain, label)});
    }
  }
  std::ranges::stable_partition(paths_,
                                [](const std::string& label) { return label == kIrdRobot; });
}

Colour Legend::ColourOf(const v1::Terrain& terrain, const std::string& label) {
  constexpr Colour kSpare[] = {0xb7c9e8, 0xf3c293, 0xa8d8cf, 0xd4bce6, 0xd6dc8f,
                               0xeeb0ad, 0xc9b39b, 0x8fbcd4, 0xe6d3f0, 0x9fbf9f};
  const auto same = std::ranges::find(terrains_, label, &TerrainKey::label);
  if (same != terrains_.end()) return same->colour;
  if (terrain.goal()) return kGoal;
  if (terrain.keep_out()) return kKeepOut;
  if (terrain.blocked() && label != "unknown") return kWall;
  const auto natural = NaturalColours().find(absl::AsciiStrToLower(label));
  if (natural != NaturalColours().end() &&
      std::ranges::count(terrains_, natural->second, &TerrainKey::colour) == 0) {
    return natural->second;
  }
  return kSpare[spare_colours_used_++ % std::size(kSpare)];
}

std::array<Colour, 256> Legend::TerrainColours(const v1::Grid& grid) const {
  std::array<Colour, 256> colours{};
  for (const v1::Terrain& terrain : grid.terrains()) {
    const auto key = std::ranges::find(terrains_, Label(terrain), &TerrainKey::label);
    if (key != terrains_.end())
      colours[static_cast<unsigned char>(terrain.symbol()[0])] = key->colour;
  }
  return colours;
}

int Legend::PathIndex(const Path& path) const {
  return std::ranges::find(paths_, path.label) - paths_.begin();
}

}  // namespace ird::pictures
