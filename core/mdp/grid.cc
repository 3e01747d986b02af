#include "core/mdp/grid.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ird {
namespace {

bool Opposes(const std::array<double, 2>& direction, double across, double down) {
  constexpr double kRounding = 1e-9;  // So that a move at a right angle is allowed.
  return direction[0] * across + direction[1] * down < -kRounding;
}

}  // namespace

Grid::Grid(int width, std::vector<uint8_t> flags, const Options& options, Lanes lanes)
    : width_(width),
      options_(options),
      flags_(std::move(flags)),
      open_moves_(flags_.size()),
      lanes_(std::move(lanes)) {
  for (const double heading : lanes_.headings) {
    directions_.push_back({std::cos(heading), -std::sin(heading)});
    uint8_t& ways = right_ways_.emplace_back();
    for (int move = 0; move < 8; ++move)
      ways |= int{!Opposes(directions_.back(), kMoves[move].x, kMoves[move].y)} << move;
  }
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
      if ((*cell & (kBlocked | kGoal | kTerminal)) != 0) continue;
      const int barred = (*cell & kKeepOut) != 0 ? kBlocked : kBlocked | kKeepOut;
      int open = 0;
#pragma GCC unroll 8
      for (int move = 0; move < 8; ++move) {
        const ptrdiff_t across = kMoves[move].x, down = kMoves[move].y * pitch;
        open |= static_cast<int>(((cell[across] | cell[down] | cell[across + down]) & barred) == 0)
                << move;
      }
      if (has_lanes()) open &= RightWays({x, y});
      open_moves_[StateOf({x, y})] = options.diagonal ? open : open & 0xF;
    }
  }
}

bool Grid::IsWrongWay(int state, double across, double down) const {
  return has_lanes() && lanes_.of_cell[state] != 0 &&
         Opposes(directions_[lanes_.of_cell[state] - 1], across, down);
}

uint8_t Grid::RightWays(Cell cell) const {
  if (!has_lanes()) return 0xff;
  uint8_t ways = right_ways_[lanes_.of_cell[StateOf(cell)]];
  for (int move = 0; move < 8; ++move) {
    const Cell to = {cell.x + kMoves[move].x, cell.y + kMoves[move].y};
    if (Contains(to)) ways &= right_ways_[lanes_.of_cell[StateOf(to)]] | ~(1 << move);
  }
  return ways;
}

}  // namespace ird
