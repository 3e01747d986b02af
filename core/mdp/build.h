// Validates a world that a user gave, and builds it. Refusals name fields as the API's Mdp message
// does. The specs do not own their arrays.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/mdp/world.h"

namespace ird {

struct TabularSpec {
  int horizon = 0;
  int state_count = 0;
  int action_count = 0;
  absl::Span<const int32_t> states;
  absl::Span<const int32_t> actions;
  absl::Span<const int32_t> next_states;
  absl::Span<const double> probabilities;
  absl::Span<const double> initial_distribution;
  std::vector<FeatureColumn> features;
  absl::Span<const int32_t> goals;
  absl::Span<const int32_t> terminals;
  double discount = 1;
};

struct TerrainSpec {
  std::string symbol;
  NamedValues features;
  bool blocked = false;
  bool goal = false;
  bool keep_out = false;
  std::optional<double> one_way;  // The heading, in the map frame.
  bool terminal = false;
};

struct GridSpec {
  int horizon = 0;
  std::vector<absl::string_view> rows;
  std::vector<TerrainSpec> terrains;
  std::vector<FeatureColumn> layers;
  std::optional<Cell> start;
  Grid::Options options;
  double discount = 1;
};

absl::StatusOr<World> BuildWorld(const TabularSpec& spec, const Context& context = {});
absl::StatusOr<World> BuildWorld(const GridSpec& spec, const Context& context = {});

}  // namespace ird
