// What a search knows of each cell: the least cost found so far, and the move that gave it.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <vector>

#include "core/compute/huge_pages.h"
#include "core/mdp/grid.h"

namespace ird {

class Labels {
 public:
  static constexpr double kUnreached = std::numeric_limits<double>::infinity();
  static constexpr uint8_t kSeed = 8;  // In place of a move, where the search began.
  // Sums of the same moves in another order differ by rounding. A new cost times this margin must
  // be below the known cost, so that such ties do not reopen cells.
  static constexpr double kMargin = 1 + 1e-13;

  static int64_t Bytes(const Grid& grid) { return (sizeof(double) + 1) * grid.cell_count(); }

  explicit Labels(const Grid& grid)
      : padding_(grid.width() + 1),
        costs_(OnHugePages(grid.cell_count() + 2 * static_cast<size_t>(padding_), kUnreached)),
        trail_(grid.cell_count()) {
    for (int move = 0; move < 8; ++move) offsets_[move] = grid.offset(move);
  }

  double cost(int state) const { return costs_[padding_ + state]; }
  bool was_closed(int state) const { return (trail_[state] & kClosed) != 0; }
  bool is_seed(int state) const { return (trail_[state] & kSeed) != 0; }
  int Previous(int state) const { return state - offsets_[trail_[state] & 7]; }
  int Next(int state, int move) const { return state + offsets_[move]; }

  void Open(int state, double cost, int move) {
    costs_[padding_ + state] = cost;
    trail_[state] = move;
  }
  // False if it was closed already.
  bool Close(int state) {
    const bool open = (trail_[state] & kClosed) == 0;
    trail_[state] |= kClosed;
    return open;
  }
  // Makes the state's label final, by giving it a cost that no path can beat.
  void Freeze(int state) { costs_[padding_ + state] = -1; }
  void Forget(int state) { Open(state, kUnreached, 0); }
  void ForgetAll() { costs_.assign(costs_.size(), kUnreached); }

  // Prefetches the rows that will be read when the state leaves the queue.
  void Prefetch(int state) const {
    __builtin_prefetch(&costs_[padding_ + state + offsets_[0]]);
    __builtin_prefetch(&costs_[padding_ + state + offsets_[1]]);
  }

  // A bit for each neighbour whose known cost is above `straight` or `diagonal`, as the move to it
  // requires. There are no branches, which would be unpredictable. At the map's edge the padding
  // keeps the reads in bounds, and the bits for moves off the map mean nothing.
  unsigned ImprovingMoves(int state, double straight, double diagonal) const {
    const double* row = &costs_[padding_ + state];
    const double* above = row + offsets_[0];
    const double* below = row + offsets_[1];
    straight *= kMargin;
    diagonal *= kMargin;
    return Bit(straight < above[0], 0) | Bit(straight < below[0], 1) | Bit(straight < row[-1], 2) |
           Bit(straight < row[1], 3) | Bit(diagonal < above[-1], 4) | Bit(diagonal < above[1], 5) |
           Bit(diagonal < below[-1], 6) | Bit(diagonal < below[1], 7);
  }

 private:
  static constexpr uint8_t kClosed = 16;

  static unsigned Bit(bool set, int move) { return static_cast<unsigned>(set) << move; }

  int padding_;
  std::array<int, 8> offsets_{};
  std::vector<double> costs_;
  std::vector<uint8_t> trail_;
};

}  // namespace ird
