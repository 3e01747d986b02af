// Grid worlds, typed with the map drawn in text or given as the API's message.

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "client/formats/feature_list.h"
#include "client/formats/frame.h"
#include "client/formats/readers.h"

namespace ird::formats {
namespace {

// What the terrains say of each symbol.
struct Legend {
  std::array<bool, 256> known = {};
  std::optional<Node> start;  // The terrain with `start: true`.
  char start_symbol = 0;

  bool Has(char symbol) const { return known[static_cast<uint8_t>(symbol)]; }
};

// A name, a list of names, or names with values.
absl::Status ReadTerrainFeatures(Node node, v1::Terrain& terrain) {
  auto& features = *terrain.mutable_features();
  if (node.is_mapping()) {
    for (const Node value : node) {
      IRD_ASSIGN_OR_RETURN(features[std::string(value.key())], value.As<double>());
    }
    return absl::OkStatus();
  }
  for (const Node item : node.OneOrMany()) {
    if (!item.is_text()) return item.Expected("the name of a feature, or {} for none");
    const std::string name(*item.As<absl::string_view>());
    // A bare `blocked` would be read as a feature's name, and leave the wall passable.
    for (const absl::string_view flag : {"blocked", "keep_out"}) {
      if (SameKey(name, flag))
        return item.Error("write {", flag, ": true}; a bare word names a feature");
    }
    features[name] = 1;
  }
  return absl::OkStatus();
}

absl::Status ReadTerrain(Node node, bool listed, v1::Terrain& terrain, Legend& legend) {
  absl::string_view symbol = node.key();
  bool start = false;
  if (listed || node.is_mapping()) {
    IRD_ASSIGN_OR_RETURN(const Fields fields,
                         listed ? Fields::Of(node, {"symbol", "features", "blocked", "goal",
                                                    "keep_out", "start", "one_way", "terminal"})
                                : Fields::Of(node, {"features", "blocked", "goal", "keep_out",
                                                    "start", "one_way", "terminal"}));
    if (listed) {
      IRD_ASSIGN_OR_RETURN(symbol, fields.Get<absl::string_view>("symbol"));
    }
    if (const std::optional<Node> features = fields.Find("features")) {
      IRD_RETURN_IF_ERROR(ReadTerrainFeatures(*features, terrain));
    }
    IRD_ASSIGN_OR_RETURN(const bool blocked, fields.Get("blocked", false));
    IRD_ASSIGN_OR_RETURN(const bool goal, fields.Get("goal", false));
    IRD_ASSIGN_OR_RETURN(const bool keep_out, fields.Get("keep_out", false));
    IRD_ASSIGN_OR_RETURN(start, fields.Get("start", false));
    IRD_ASSIGN_OR_RETURN(const bool terminal, fields.Get("terminal", false));
    terrain.set_terminal(terminal);
    terrain.set_blocked(blocked);
    terrain.set_goal(goal);
    terrain.set_keep_out(keep_out);
    if (const std::optional<Node> way = fields.Find("one_way")) {
      IRD_ASSIGN_OR_RETURN(const double heading, ReadHeading(*way));
      terrain.set_one_way(heading);
    }
  } else {
    IRD_RETURN_IF_ERROR(ReadTerrainFeatures(node, terrain));
  }
  if (symbol.size() != 1 || !absl::ascii_isprint(symbol[0])) {
    return node.Error("the symbol ", Quoted(symbol), " must be one printable ASCII character");
  }
  terrain.set_symbol(std::string(symbol));
  legend.known[static_cast<uint8_t>(symbol[0])] = true;
  if (!start) return absl::OkStatus();
  if (legend.start) return node.Error("a second terrain has start: true");
  legend.start = node;
  legend.start_symbol = symbol[0];
  return absl::OkStatus();
}

absl::StatusOr<Legend> ReadTerrains(Node node, World& world) {
  if (node.size() == 0) return node.Expected("symbols, each with its terrain");
  v1::Grid& grid = *world.mdp.mutable_grid();
  Legend legend;
  for (const Node item : node) {
    world.sources.Add(absl::StrCat("grid.terrains[", grid.terrains_size(), "]"), item.place());
    IRD_RETURN_IF_ERROR(ReadTerrain(item, node.is_list(), *grid.add_terrains(), legend));
  }
  return legend;
}

// Removes the spaces around a row, and those inside it if every cell is separated by one. For grids
// in which no terrain's symbol is a space.
std::string WithoutLayout(absl::string_view text) {
  std::string row(absl::StripAsciiWhitespace(text));
  const auto joined = [](char a, char b) { return a != ' ' && b != ' '; };
  if (std::adjacent_find(row.begin(), row.end(), joined) == row.end()) std::erase(row, ' ');
  return row;
}

absl::Status AddRow(absl::string_view text, const std::string& place, const Legend& legend,
                    World& world) {
  std::string row = legend.Has(' ') ? std::string(text) : WithoutLayout(text);
  if (row.empty()) return absl::OkStatus();
  const auto stray = std::find_if(row.begin(), row.end(), [&](char c) { return !legend.Has(c); });
  if (stray != row.end()) {
    return Invalid(place, "no terrain has the symbol ", Quoted({&*stray, 1}), " of cell ",
                   stray - row.begin(), " in this row",
                   *stray == '#'
                       ? "; write it in quotes under terrains, or YAML takes it for a comment"
                   : *stray == ' ' ? "; put the rows on lines of their own under \"map: |\""
                                   : "");
  }
  v1::Grid& grid = *world.mdp.mutable_grid();
  if (grid.rows_size() > 0 && row.size() != grid.rows(0).size()) {
    return Invalid(place, "this row has ", row.size(), " cells, and the first has ",
                   grid.rows(0).size());
  }
  world.sources.Add(absl::StrCat("grid.rows[", grid.rows_size(), "]"), place);
  grid.add_rows(std::move(row));
  return absl::OkStatus();
}

absl::Status ReadRows(Node node, const Legend& legend, World& world) {
  for (const Node item : node.OneOrMany()) {
    if (!item.is_text()) return item.Expected("rows of symbols");
    int line = item.line();
    for (const absl::string_view row : Lines(*item.As<absl::string_view>())) {
      if (item.is_block_text()) ++line;
      IRD_RETURN_IF_ERROR(AddRow(row, Place(item.file(), line), legend, world));
    }
  }
  if (world.mdp.grid().rows().empty()) return node.Expected("rows of symbols");
  return absl::OkStatus();
}

absl::Status PlaceStart(const std::optional<Node>& given, const Legend& legend, World& world) {
  v1::Grid& grid = *world.mdp.mutable_grid();
  const auto place = [&](int x, int y, Node source) {
    grid.mutable_start()->set_x(x);
    grid.mutable_start()->set_y(y);
    world.sources.Add("grid.start", source.place());
  };
  if (given) {
    if (legend.start) return given->Error("a terrain already has start: true");
    IRD_ASSIGN_OR_RETURN(const std::vector<double> cell, ReadTuple(*given, {"x", "y"}));
    for (const Node number : *given) IRD_RETURN_IF_ERROR(number.As<int>().status());
    place(static_cast<int>(cell[0]), static_cast<int>(cell[1]), *given);
  } else if (legend.start) {
    int64_t count = 0;
    for (int y = 0; y < grid.rows_size(); ++y) {
      const std::string& row = grid.rows(y);
      count += std::count(row.begin(), row.end(), legend.start_symbol);
      if (const size_t x = row.find(legend.start_symbol); x != std::string::npos) {
        place(static_cast<int>(x), y, *legend.start);
      }
    }
    if (count != 1)
      return legend.start->Error("the start must be on the map once, not ", count, " times");
  }
  return absl::OkStatus();
}

absl::Status ReadMoves(const Fields& fields, v1::Grid& grid) {
  IRD_ASSIGN_OR_RETURN(const bool diagonal, fields.Get("diagonal", false));
  IRD_ASSIGN_OR_RETURN(const double slip, fields.Get("slip", 0.0));
  grid.set_diagonal(diagonal);
  grid.set_slip(slip);
  if (const std::optional<Node> frame = fields.Find("frame")) {
    IRD_ASSIGN_OR_RETURN(const Fields frame_fields, Fields::Of(*frame, {"resolution", "origin"}));
    IRD_ASSIGN_OR_RETURN(*grid.mutable_frame(), ReadFrame(frame_fields));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status ReadGrid(Node node, const Reading& reading) {
  IRD_ASSIGN_OR_RETURN(const Fields fields,
                       Fields::Of(node, {"map", "rows", "terrains", "start", "diagonal", "slip",
                                         "frame", "layers"}));
  World& world = reading.world;
  for (const absl::string_view key : {"rows", "terrains", "slip", "frame", "layers"}) {
    if (const auto value = fields.Find(key))
      world.sources.Add(absl::StrCat("grid.", key), value->place());
  }
  IRD_ASSIGN_OR_RETURN(const Node terrains, fields.Require("terrains"));
  IRD_ASSIGN_OR_RETURN(const Legend legend, ReadTerrains(terrains, world));
  const std::optional<Node> rows = fields.Find("rows");
  if (rows && fields.Find("map")) return rows->Error("give map or rows, not both");
  IRD_ASSIGN_OR_RETURN(const Node map, fields.Require(rows ? "rows" : "map"));
  IRD_RETURN_IF_ERROR(ReadRows(map, legend, world));
  IRD_RETURN_IF_ERROR(PlaceStart(fields.Find("start"), legend, world));
  IRD_RETURN_IF_ERROR(ReadMoves(fields, *world.mdp.mutable_grid()));
  const std::optional<Node> layers = fields.Find("layers");
  return layers ? FeatureList::Layers(reading).AddAll(*layers) : absl::OkStatus();
}

}  // namespace ird::formats
