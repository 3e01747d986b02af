#include "core/mdp/grid.h"

#include <algorithm>
#include <utility>

namespace ird {

Grid::Grid(int width, std::vector<uint8_t> flags, const Options& options)
    : width_(width), options_(options), flags_(std::move(flags)), open_moves_(flags_.size()) {
  // A border of walls spares the loop any test for the map's edge.
  const ptrdiff_t pitch = width + 2;
  std::vector<uint8_t> bordered(pitch * (height() + 2), kBlocked);
  for (int y = 0; y < height(); ++y) {
    std::copy_n(&flags_[StateOf({0, y})], width, &bordered[(y + 1) * pitch + 1]);
  }
  for (int y = 0; y < height(); ++y) {
    const uint8_t* cell = &bordered[(y + 1) * pitch + 1];
    for (int x = 0; x < width; ++x, ++cell) {
      all_flags_ |= *cell;
      if ((*cell & (kBlocked | kGoal)) != 0) continue;
      const int barred = (*cell & kKeepOut) != 0 ? kBlocked : kBlocked | kKeepOut;
      int open = 0;
#pragma GCC unroll 8
      for (int move = 0; move < 8; ++move) {
        const ptrdiff_t across = kMoves[move].x, down = kMoves[move].y * pitch;
        open |= static_cast<int>(((cell[across] | cell[down] | cell[across + down]) & barred) == 0)
                << move;
      }
      open_moves_[StateOf({x, y})] = options.diagonal ? open : open & 0xF;
    }
  }
}

}  // namespace ird
