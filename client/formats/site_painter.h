// Turns an occupancy map, and the masks laid over it, into a grid with a terrain for each
// combination that occurs.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "client/formats/ros_map.h"

namespace ird::formats {

class SitePainter {
 public:
  // `floor` is the feature of free cells that no terrain mask marks.
  SitePainter(const OccupancyMap& map, std::string floor, bool allow_unknown);

  // The next three take a `mask` with a value for each cell of the map, and return how many
  // unblocked cells it marked.

  // Cells that are occupied in the mask become keep-out cells.
  absl::StatusOr<int64_t> KeepOut(const std::vector<int8_t>& mask);
  // Cells above 0 in the mask have this feature in place of the floor's.
  absl::StatusOr<int64_t> Paint(const std::string& feature, const std::vector<int8_t>& mask);
  // Cells above 0 in the mask become one-way, in the direction `heading`.
  absl::StatusOr<int64_t> OneWay(double heading, const std::vector<int8_t>& mask);

  v1::Grid Finish() const;

 private:
  // Applies `change` to the terrain of each unblocked cell whose mask is at least `level`. A
  // terrain that is new gets `wanted_symbol` if that is free.
  absl::StatusOr<int64_t> Repaint(const std::vector<int8_t>& mask, int level, char wanted_symbol,
                                  const std::function<void(v1::Terrain&)>& change);
  // The symbol of an equal terrain, which is added if there is none.
  absl::StatusOr<char> SymbolOf(v1::Terrain terrain, char wanted_symbol);
  const v1::Terrain* Find(char symbol) const;

  std::string floor_;
  int width_;
  std::string cells_;  // Each cell's symbol, row by row.
  v1::Grid grid_;      // All but the rows.
};

}  // namespace ird::formats
