// Zones: polygons that close part of a grid, or override its features.
#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "core/compute/context.h"
#include "core/mdp/geometry.h"
#include "core/mdp/world.h"

namespace ird {

struct Zone {
  std::vector<Eigen::Vector2d> polygon;
  bool keep_out = false;
  // These replace the terrain. If they are all layers, the terrain stays and only those layers
  // change.
  NamedValues features;
};

// From a Point to metres in the map frame or, with no frame, to columns and rows from the top left.
Eigen::Affine2d ToZoneCoordinates(const Grid& grid);

// The states whose cells overlap the zone's polygon.
std::vector<int32_t> StatesIn(const Grid& grid, const Zone& zone);

// `world` must be a grid. Later zones lie over earlier ones.
absl::StatusOr<World> WithZones(const World& world, absl::Span<const Zone> zones,
                                const Context& context);

}  // namespace ird
