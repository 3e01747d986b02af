// A grid's cells and their features: all that a route needs. It has no start and no horizon.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/mdp/features.h"
#include "core/mdp/grid.h"

namespace ird {

struct Site {
  Grid grid;
  FeatureTable features;
  std::vector<std::string> layers;  // The features that were given cell by cell.
  // By state, whether a zone has set its terrain. Empty where there are no such zones.
  std::vector<bool> zoned;
};

}  // namespace ird
