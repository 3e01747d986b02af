// The colours of terrains and paths, and what a legend calls them.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "client/pictures/panel.h"

namespace ird::pictures {

using Colour = uint32_t;  // 0xRRGGBB.

Colour Blend(Colour from, Colour to, double share);

// The colour of a path or a series, from a palette that colour-blind readers can tell apart.
Colour SeriesColour(int index);

// The index of `label` in `labels`, to which it is appended if it is new.
int IndexOf(const std::string& label, std::vector<std::string>& labels);

struct TerrainKey {
  char symbol = ' ';
  std::string label;
  Colour colour = 0;
};

// What a set of panels shows. A terrain or a path looks the same in all of them.
class Legend {
 public:
  explicit Legend(const std::vector<Panel>& panels);

  // The terrains that appear on at least one map.
  const std::vector<TerrainKey>& terrains() const { return terrains_; }
  const std::vector<std::string>& paths() const { return paths_; }

  // The colour of each terrain of `grid`, indexed by its symbol.
  std::array<Colour, 256> TerrainColours(const v1::Grid& grid) const;
  int PathIndex(const Path& path) const;

 private:
  Colour ColourOf(const v1::Terrain& terrain, const std::string& label);

  std::vector<TerrainKey> terrains_;
  std::vector<std::string> paths_;
  int spare_colours_used_ = 0;
};

}  // namespace ird::pictures
