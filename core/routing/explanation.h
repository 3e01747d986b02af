// Why a route goes the way that it does.
#pragma once

#include <string>
#include <vector>

#include "core/routing/route.h"

namespace ird {

// Lengths are in cells.
struct TerrainUse {
  std::string terrain;  // The names of its features, other than layers.
  double length = 0;
  double cost = 0;
};

// A stretch where a route departs from the direct route, which avoids only walls.
struct Detour {
  double extra_length = 0;
  int state = 0;  // A cell of the first thing that the route avoids.
  // The avoided terrains that cost more than the detour's ground.
  std::vector<std::string> terrains;
  Reason unfamiliar;
  bool keep_out = false;
  bool one_way = false;
};

// The length and cost of `route` on each terrain, longest first.
std::vector<TerrainUse> UseOfTerrain(const SensedMap& map, const Route& route);

struct TightestSpot {
  double clearance = 0;  // Between the robot and a wall, a keep-out zone or unfamiliar ground.
  int state = 0;
};
// The route's tightest spot, or nullopt if no such cell is within kMostClearance of the route.
std::optional<TightestSpot> LeastClearance(const SensedMap& map, const Plane<float>& clearances,
                                           const Route& route);

// `direct` is the same trip for a robot that heeds only walls.
std::vector<Detour> FindDetours(const SensedMap& map, const Route& route, const Route& direct);

}  // namespace ird
