// A coarse graph of a map, on which a drivable route is first searched. Wherever cells are
// connected their blocks are too, but connected blocks now and then have no path between their
// cells.
#pragma once

#include <array>

#include "core/mdp/grid.h"
#include "core/routing/footprint.h"

namespace ird {

// A square of cells.
struct Block {
  static constexpr float kNoMove = 0;

  // By move: the weight of the straight line from this block's cell to that neighbour's.
  std::array<float, 8> costs{};
  Cell cell;  // The block's representative: unmarked, cheap and near the middle.

  bool operator==(const Block&) const = default;
};

// Fills in `blocks` within `box`, which is in blocks. The other planes must cover one more block
// all round, as far as the map goes.
void FindBlocks(const Plane<Square>& squares, const Plane<float>& weights, int side, const Box& box,
                Plane<Block>& blocks);

}  // namespace ird
