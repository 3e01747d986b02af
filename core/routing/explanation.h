// Why a route goes the way that it does.
#pragma once

#include <string>
#include <vector>

#include "core/routing/route.h"

namespace ird {

// Lengths are in cells.
struct TerrainUse {
  std::string terrain;  // Its features, but for the layers.
  double length = 0;
  double cost = 0;
};

// A stretch where a route leaves the one that would heed only walls.
struct Detour {
  double extra_length = 0;
  int state = 0;                      // On the first thing that it goes round.
  std::vector<std::string> terrains;  // Those that are dearer than its own way.
  Reason unfamiliar;
  bool keep_out = false;
  bool one_way = false;
};

std::vector<TerrainUse> UseOfTerrain(const SensedMap& map,
                                     const Route& route);  // The longest first.

struct Pinch {
  double clearance = 0;  // Between the robot and a wall, a keep-out zone or unfamiliar ground.
  int state = 0;
};
// None on a map that has no such thing.
std::optional<Pinch> LeastClearance(const SensedMap& map, const Plane<float>& clearances,
                                    const Route& route);

// `direct` is the same trip for a robot that heeds only walls.
std::vector<Detour> FindDetours(const SensedMap& map, const Route& route, const Route& direct);

}  // namespace ird
