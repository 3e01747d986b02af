#include "server/convert/mdp.h"

#include <algorithm>

#include "base/status.h"
#include "core/mdp/build.h"
#include "core/mdp/limits.h"
#include "server/convert/reward.h"

namespace ird::server {
namespace {

using Features = google::protobuf::RepeatedPtrField<v1::Feature>;

std::vector<FeatureColumn> ToColumns(const Features& features) {
  std::vector<FeatureColumn> columns;
  for (const v1::Feature& feature : features) columns.push_back({feature.name(), feature.values()});
  return columns;
}

TabularSpec ToSpec(const v1::Tabular& tabular, int horizon) {
  return {.horizon = horizon,
          .state_count = tabular.state_count(),
          .action_count = tabular.action_count(),
          .states = tabular.states(),
          .actions = tabular.actions(),
          .next_states = tabular.next_states(),
          .probabilities = tabular.probabilities(),
          .initial_distribution = tabular.initial_distribution(),
          .features = ToColumns(tabular.features())};
}

GridSpec ToSpec(const v1::Grid& grid, int horizon) {
  GridSpec spec = {.horizon = horizon,
                   .rows = {grid.rows().begin(), grid.rows().end()},
                   .layers = ToColumns(grid.layers()),
                   .options = {.diagonal = grid.diagonal(), .slip = grid.slip()}};
  for (const v1::Terrain& terrain : grid.terrains()) {
    spec.terrains.push_back({.symbol = terrain.symbol(),
                             .features = ToNamedValues(terrain.features()),
                             .blocked = terrain.blocked(),
                             .goal = terrain.goal(),
                             .keep_out = terrain.keep_out()});
  }
  if (grid.has_start()) spec.start = ToCell(grid.start());
  if (grid.has_frame()) {
    const v1::Pose& origin = grid.frame().origin();
    spec.options.frame = {grid.frame().resolution(), origin.x(), origin.y(), origin.yaw()};
  }
  return spec;
}

// At worst every place that a column has a value for is a kind of its own, with a whole row.
int64_t FeatureBytes(const Features& columns, int64_t other_features) {
  int64_t places = 0;
  for (const v1::Feature& column : columns)
    places = std::max<int64_t>(places, column.values_size());
  return 8 * std::min(places * (columns.size() + other_features), kMaxFeatureValues) + 32 * places;
}

}  // namespace

absl::StatusOr<World> ToWorld(const v1::Mdp& message) {
  if (message.has_grid()) return BuildWorld(ToSpec(message.grid(), message.horizon()));
  if (message.has_tabular()) return BuildWorld(ToSpec(message.tabular(), message.horizon()));
  return Invalid("dynamics", "is missing; give `grid` or `tabular`");
}

int64_t BuildBytes(const v1::Mdp& message) {
  if (message.has_tabular()) {
    return 48 * int64_t{message.tabular().states_size()} +
           FeatureBytes(message.tabular().features(), 0);
  }
  const v1::Grid& grid = message.grid();
  int64_t cells = 0;
  for (const std::string& row : grid.rows()) cells += std::ssize(row);
  int64_t features = 0;
  for (const v1::Terrain& terrain : grid.terrains()) features += std::ssize(terrain.features());
  // Flags, moves and a kind for each cell, and a search of them where there is a start.
  return (grid.has_start() ? 16 : 7) * std::min<int64_t>(cells, kMaxStates) +
         FeatureBytes(grid.layers(), features);
}

void WriteSummary(const World& world, v1::MdpSummary& summary) {
  summary.set_state_count(world.state_count());
  summary.set_action_count(world.action_count());
  summary.set_horizon(world.horizon());
  Assign(world.features().names(), *summary.mutable_feature_names());
  if (world.site() != nullptr) {
    summary.set_width(world.site()->grid.width());
    summary.set_height(world.site()->grid.height());
    summary.set_site(world.is_site());
  }
}

}  // namespace ird::server
