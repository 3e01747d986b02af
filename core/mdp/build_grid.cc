#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "absl/strings/ascii.h"
#include "base/status.h"
#include "base/text.h"
#include "core/mdp/build.h"
#include "core/mdp/checks.h"
#include "core/mdp/horizon.h"
#include "core/mdp/limits.h"

namespace ird {
namespace {

struct Legend {
  std::array<int32_t, 256> terrains;  // By symbol, or -1.
  std::vector<uint8_t> flags;
  std::vector<double> headings;
  std::vector<uint8_t> lanes;  // As in Grid::Lanes.
  FeatureRows rows;            // By terrain.
};

absl::StatusOr<Legend> ReadLegend(const GridSpec& spec) {
  Legend legend;
  legend.terrains.fill(-1);
  std::set<std::string> names;
  for (int i = 0; i < std::ssize(spec.terrains); ++i) {
    const TerrainSpec& terrain = spec.terrains[i];
    const std::string field = absl::StrCat("terrains[", i, "]");
    if (terrain.symbol.size() != 1 || !absl::ascii_isprint(terrain.symbol[0])) {
      return Invalid(field + ".symbol", Quoted(terrain.symbol),
                     " is not one printable ASCII character");
    }
    if (std::exchange(legend.terrains[static_cast<uint8_t>(terrain.symbol[0])], i) >= 0) {
      return Invalid(field + ".symbol", Quoted(terrain.symbol), " is given twice");
    }
    if (terrain.goal && (terrain.blocked || terrain.keep_out)) {
      return Invalid(field + ".goal", "a goal cannot also be blocked or keep-out");
    }
    if (terrain.terminal && (terrain.blocked || terrain.keep_out)) {
      return Invalid(field + ".terminal", "a terminal cell cannot also be blocked or keep-out");
    }
    IRD_RETURN_IF_ERROR(CheckNamedValues(terrain.features, field + ".features"));
    if (terrain.one_way) {
      IRD_RETURN_IF_ERROR(CheckNumber(*terrain.one_way, field + ".one_way"));
      legend.headings.push_back(*terrain.one_way - spec.options.frame.value_or(MapFrame()).yaw);
    }
    legend.lanes.push_back(terrain.one_way ? legend.headings.size() : 0);
    for (const auto& [name, value] : terrain.features) names.insert(name);
    legend.rows.roles.push_back(terrain.goal       ? Role::kGoal
                                : terrain.terminal ? Role::kAbsorbing
                                                   : Role::kGround);
    legend.flags.push_back(
        (terrain.blocked ? Grid::kBlocked : 0) | (terrain.goal ? Grid::kGoal : 0) |
        (terrain.terminal ? Grid::kTerminal : 0) | (terrain.keep_out ? Grid::kKeepOut : 0));
  }
  legend.rows.names.assign(names.begin(), names.end());
  for (const FeatureColumn& layer : spec.layers) names.insert(layer.name);
  if (names.size() > kMaxFeatures) {
    return Invalid("terrains", names.size(), " features, with the layers, are over the limit of ",
                   kMaxFeatures);
  }
  legend.rows.values.resize(spec.terrains.size(), legend.rows.names.size());
  for (int i = 0; i < std::ssize(spec.terrains); ++i) {
    legend.rows.values.row(i) = *AlignByName(spec.terrains[i].features, legend.rows.names, "");
  }
  return legend;
}

absl::StatusOr<std::vector<int32_t>> ReadRows(absl::Span<const absl::string_view> rows,
                                              const Legend& legend, const Context& context) {
  if (rows.empty() || rows[0].empty()) return Invalid("rows", "a grid needs at least one cell");
  const size_t width = rows[0].size();
  if (width * rows.size() > kMaxStates) {
    return Invalid("rows", width, " x ", rows.size(), " cells are over the limit of ", kMaxStates);
  }
  size_t cells = 0;
  for (const absl::string_view row : rows) cells += row.size();
  // Per cell: four bytes of terrain, and one each for flags, walls, open moves and Grid's scratch.
  IRD_RETURN_IF_ERROR(context.MakeRoom(8 * cells));
  std::vector<int32_t> terrains(cells);
  for (size_t y = 0; y < rows.size(); ++y) {
    const auto refuse = [&](const auto&... words) {
      return Invalid(absl::StrCat("rows[", y, "]"), words...);
    };
    if (y % 64 == 0) IRD_RETURN_IF_ERROR(context.Check());
    for (size_t x = 0; x < rows[y].size(); ++x) {
      const int terrain = legend.terrains[static_cast<uint8_t>(rows[y][x])];
      if (terrain < 0) {
        return refuse(Quoted(rows[y].substr(x, 1)), " at x = ", x, " is the symbol of no terrain");
      }
      terrains[y * width + x] = terrain;
    }
    if (rows[y].size() != width) {
      return refuse("it has ", rows[y].size(), " cells, but the first row has ", width);
    }
  }
  return terrains;
}

absl::Status CheckOptions(const Grid::Options& options) {
  IRD_RETURN_IF_ERROR(CheckFraction(options.slip, "slip"));
  return options.frame ? CheckFrame(*options.frame) : absl::OkStatus();
}

absl::Status CheckStart(const Grid& grid, Cell start) {
  const std::string cell = absl::StrCat("(", start.x, ", ", start.y, ")");
  if (!grid.Contains(start)) {
    return Invalid("start", cell, " is outside the ", grid.width(), " x ", grid.height(), " grid");
  }
  if (grid.Is(grid.StateOf(start), Grid::kBlocked)) return Invalid("start", cell, " is in a wall");
  return absl::OkStatus();
}

absl::StatusOr<World> Build(const GridSpec& spec, const Context& context) {
  IRD_RETURN_IF_ERROR(CheckOptions(spec.options));
  IRD_ASSIGN_OR_RETURN(Legend legend, ReadLegend(spec));
  IRD_ASSIGN_OR_RETURN(std::vector<int32_t> terrains, ReadRows(spec.rows, legend, context));
  IRD_RETURN_IF_ERROR(
      CheckColumns(spec.layers, static_cast<int>(terrains.size()), 1, "layers", Gaps::kAllowed));

  std::vector<uint8_t> flags(terrains.size()), walls(terrains.size());
  for (size_t cell = 0; cell < terrains.size(); ++cell) {
    flags[cell] = legend.flags[terrains[cell]];
    walls[cell] = flags[cell] & Grid::kBlocked;
  }
  Grid::Lanes lanes{.headings = legend.headings};
  if (!lanes.headings.empty()) {
    lanes.of_cell.reserve(terrains.size());
    for (const int terrain : terrains) lanes.of_cell.push_back(legend.lanes[terrain]);
  }
  Grid grid(static_cast<int>(spec.rows[0].size()), std::move(flags), spec.options,
            std::move(lanes));
  if (spec.start) IRD_RETURN_IF_ERROR(CheckStart(grid, *spec.start));

  Site site{std::move(grid), FeatureTable(std::move(legend.rows), std::move(terrains), 1, walls)};
  if (!spec.layers.empty()) {
    IRD_ASSIGN_OR_RETURN(site.features, site.features.Plus(spec.layers, "layers", context, walls));
  }
  for (const FeatureColumn& layer : spec.layers) site.layers.push_back(layer.name);
  auto shared = std::make_shared<const Site>(std::move(site));
  const Grid& cells = shared->grid;
  if (spec.horizon == 0 && spec.discount == 1 && !cells.Has(Grid::kGoal) &&
      !cells.Has(Grid::kTerminal))
    return World(shared);
  if (!spec.start) {
    return World(shared, spec.horizon,
                 absl::FailedPreconditionError("grid.start is not set, and an episode needs it"));
  }
  const Mdp given(shared, cells.StateOf(*spec.start), spec.horizon);
  IRD_ASSIGN_OR_RETURN(Mdp mdp, WithDefaultHorizon(given.Discounted(spec.discount), context));
  return World(std::move(mdp));
}

}  // namespace

absl::StatusOr<World> BuildWorld(const GridSpec& spec, const Context& context) {
  IRD_RETURN_IF_ERROR(CheckDuration(spec.horizon, spec.discount));
  return Within("grid", Build(spec, context));
}

}  // namespace ird
