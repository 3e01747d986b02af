#include "server/convert/mdp.h"

#include "base/status.h"
#include "core/mdp/build.h"
#include "server/convert/reward.h"

namespace ird::server {
namespace {

using Features = google::protobuf::RepeatedPtrField<v1::Feature>;

std::vector<FeatureColumn> ToColumns(const Features& features) {
  std::vector<FeatureColumn> columns;
  for (const v1::Feature& feature : features) columns.push_back({feature.name(), feature.values()});
  return columns;
}

TabularSpec ToSpec(const v1::Tabular& tabular, int horizon, double discount) {
  return {.horizon = horizon,
          .state_count = tabular.state_count(),
          .action_count = tabular.action_count(),
          .states = tabular.states(),
          .actions = tabular.actions(),
          .next_states = tabular.next_states(),
          .probabilities = tabular.probabilities(),
          .initial_distribution = tabular.initial_distribution(),
          .features = ToColumns(tabular.features()),
          .goals = tabular.goals(),
          .terminals = tabular.terminals(),
          .discount = discount};
}

GridSpec ToSpec(const v1::Grid& grid, int horizon, double discount) {
  GridSpec spec = {.horizon = horizon,
                   .rows = {grid.rows().begin(), grid.rows().end()},
                   .layers = ToColumns(grid.layers()),
                   .options = {.diagonal = grid.diagonal(), .slip = grid.slip()},
                   .discount = discount};
  for (const v1::Terrain& terrain : grid.terrains()) {
    spec.terrains.push_back({.symbol = terrain.symbol(),
                             .features = ToNamedValues(terrain.features()),
                             .blocked = terrain.blocked(),
                             .goal = terrain.goal(),
                             .keep_out = terrain.keep_out(),
                             .terminal = terrain.terminal()});
    if (terrain.has_one_way()) spec.terrains.back().one_way = terrain.one_way();
  }
  if (grid.has_start()) spec.start = ToCell(grid.start());
  if (grid.has_frame()) spec.options.frame = ToFrame(grid.frame());
  return spec;
}

}  // namespace

absl::StatusOr<World> ToWorld(const v1::Mdp& message, const Context& context) {
  const double discount = message.has_discount() ? message.discount() : 1;
  if (message.has_grid())
    return BuildWorld(ToSpec(message.grid(), message.horizon(), discount), context);
  if (message.has_tabular())
    return BuildWorld(ToSpec(message.tabular(), message.horizon(), discount), context);
  return Invalid("dynamics", "is missing; give `grid` or `tabular`");
}

MapFrame ToFrame(const v1::MapFrame& message) {
  return {message.resolution(), message.origin().x(), message.origin().y(), message.origin().yaw()};
}

void WriteFrame(const MapFrame& frame, v1::MapFrame& message) {
  message.set_resolution(frame.resolution);
  message.mutable_origin()->set_x(frame.x);
  message.mutable_origin()->set_y(frame.y);
  message.mutable_origin()->set_yaw(frame.yaw);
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
