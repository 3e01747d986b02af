#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "base/status.h"
#include "core/mdp/build.h"
#include "core/mdp/checks.h"
#include "core/mdp/limits.h"

namespace ird {
namespace {

struct Legend {
  std::array<int32_t, 256> terrains;  // By symbol, or -1.
  std::vector<uint8_t> flags;
  FeatureRows rows;  // By terrain.
};

std::string Quote(absl::string_view symbol) {
  return absl::StrCat("\"", absl::CHexEscape(symbol.substr(0, 20)), "\"");
}

absl::StatusOr<Legend> ReadLegend(const GridSpec& spec) {
  Legend legend;
  legend.terrains.fill(-1);
  std::set<std::string> names;
  for (int i = 0; i < std::ssize(spec.terrains); ++i) {
    const TerrainSpec& terrain = spec.terrains[i];
    const std::string field = absl::StrCat("terrains[", i, "]");
    if (terrain.symbol.size() != 1 || !absl::ascii_isprint(terrain.symbol[0])) {
      return Invalid(field + ".symbol", Quote(terrain.symbol),
                     " is not one printable ASCII character");
    }
    if (std::exchange(legend.terrains[static_cast<uint8_t>(terrain.symbol[0])], i) >= 0) {
      return Invalid(field + ".symbol", Quote(terrain.symbol), " is given twice");
    }
    if (terrain.goal && (terrain.blocked || terrain.keep_out)) {
      return Invalid(field + ".goal", "a goal cannot also be blocked or keep-out");
    }
    IRD_RETURN_IF_ERROR(CheckNamedValues(terrain.features, field + ".features"));
    for (const auto& [name, value] : terrain.features) names.insert(name);
    legend.rows.roles.push_back(terrain.goal ? Role::kGoal : Role::kGround);
    legend.flags.push_back((terrain.blocked ? Grid::kBlocked : 0) |
                           (terrain.goal ? Grid::kGoal : 0) |
                           (terrain.keep_out ? Grid::kKeepOut : 0));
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
                                              const Legend& legend) {
  if (rows.empty() || rows[0].empty()) return Invalid("rows", "a grid needs at least one cell");
  const size_t width = rows[0].size();
  if (width * rows.size() > kMaxStates) {
    return Invalid("rows", width, " x ", rows.size(), " cells are over the limit of ", kMaxStates);
  }
  std::vector<int32_t> terrains;
  for (size_t y = 0; y < rows.size(); ++y) {
    const auto refuse = [&](const auto&... words) {
      return Invalid(absl::StrCat("rows[", y, "]"), words...);
    };
    terrains.resize(terrains.size() + rows[y].size());
    for (size_t x = 0; x < rows[y].size(); ++x) {
      const int terrain = legend.terrains[static_cast<uint8_t>(rows[y][x])];
      if (terrain < 0) {
        return refuse(Quote(rows[y].substr(x, 1)), " at x = ", x, " is the symbol of no terrain");
      }
      terrains[y * width + x] = terrain;
    }
    if (rows[y].size() != width) {
      return refuse("it has ", rows[y].size(), " cells, but the first row has ", width);
    }
  }
  terrains.shrink_to_fit();
  return terrains;
}

absl::Status CheckOptions(const Grid::Options& options) {
  IRD_RETURN_IF_ERROR(CheckFraction(options.slip, "slip"));
  if (!options.frame) return absl::OkStatus();
  IRD_RETURN_IF_ERROR(CheckPositive(options.frame->resolution, "frame.resolution"));
  IRD_RETURN_IF_ERROR(CheckNumber(options.frame->x, "frame.origin.x"));
  IRD_RETURN_IF_ERROR(CheckNumber(options.frame->y, "frame.origin.y"));
  return CheckNumber(options.frame->yaw, "frame.origin.yaw");
}

absl::Status CheckStart(const Grid& grid, Cell start) {
  const std::string cell = absl::StrCat("(", start.x, ", ", start.y, ")");
  if (!grid.Contains(start)) {
    return Invalid("start", cell, " is outside the ", grid.width(), " x ", grid.height(), " grid");
  }
  if (grid.Is(grid.StateOf(start), Grid::kBlocked)) return Invalid("start", cell, " is in a wall");
  return absl::OkStatus();
}

absl::StatusOr<World> Build(const GridSpec& spec) {
  IRD_RETURN_IF_ERROR(CheckOptions(spec.options));
  IRD_ASSIGN_OR_RETURN(Legend legend, ReadLegend(spec));
  IRD_ASSIGN_OR_RETURN(std::vector<int32_t> terrains, ReadRows(spec.rows, legend));
  IRD_RETURN_IF_ERROR(
      CheckColumns(spec.layers, static_cast<int>(terrains.size()), 1, "layers", Gaps::kAllowed));

  std::vector<uint8_t> flags(terrains.size()), walls(terrains.size());
  for (size_t cell = 0; cell < terrains.size(); ++cell) {
    flags[cell] = legend.flags[terrains[cell]];
    walls[cell] = flags[cell] & Grid::kBlocked;
  }
  Grid grid(static_cast<int>(spec.rows[0].size()), std::move(flags), spec.options);
  if (spec.start) IRD_RETURN_IF_ERROR(CheckStart(grid, *spec.start));

  absl::StatusOr<FeatureTable> features =
      FeatureTable(std::move(legend.rows), std::move(terrains), 1, walls);
  if (!spec.layers.empty()) features = features->Plus(spec.layers, walls);
  if (!features.ok()) return Invalid("layers", features.status().message());
  Site site{std::move(grid), *std::move(features)};
  for (const FeatureColumn& layer : spec.layers) site.layers.push_back(layer.name);
  return World(std::move(site), spec.start, spec.horizon);
}

}  // namespace

absl::StatusOr<World> BuildWorld(const GridSpec& spec) {
  IRD_RETURN_IF_ERROR(CheckRange(spec.horizon, 0, kMaxHorizon, "horizon"));
  return Within("grid", Build(spec));
}

}  // namespace ird
