// The geometry of a grid world: its walls, goals and moves.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace ird {

struct Cell {
  int x = 0;
  int y = 0;  // Row 0 is the top.

  bool operator==(const Cell&) const = default;
};

// The actions in order. The last four need `diagonal`.
inline constexpr std::array<Cell, 8> kMoves = {
    {{0, -1}, {0, 1}, {-1, 0}, {1, 0}, {-1, -1}, {1, -1}, {-1, 1}, {1, 1}}};
// The two moves that each one may slip into.
inline constexpr std::array<std::array<int, 2>, 8> kSlips = {
    {{2, 3}, {2, 3}, {0, 1}, {0, 1}, {5, 6}, {4, 7}, {4, 7}, {5, 6}}};

// Where the grid's lower-left corner lies in a robot's map frame.
struct MapFrame {
  double resolution = 1;  // Metres per cell.
  double x = 0;
  double y = 0;
  double yaw = 0;

  bool operator==(const MapFrame&) const = default;
};

class Grid {
 public:
  enum Flag : uint8_t { kBlocked = 1, kGoal = 2, kKeepOut = 4, kTerminal = 8 };

  struct Options {
    bool diagonal = false;
    double slip = 0;
    std::optional<MapFrame> frame;
  };

  // One-way ground. No move from or onto it may go against its heading, though one may cross it.
  struct Lanes {
    std::vector<double> headings;  // Radians anticlockwise from the grid's own x axis.
    // 1 + an index into `headings`, or 0 for none. Empty if no terrain is one-way.
    std::vector<uint8_t> of_cell;
  };

  // `flags` has a set of Flag for each cell, row by row.
  Grid(int width, std::vector<uint8_t> flags, const Options& options, Lanes lanes = {});

  int width() const { return width_; }
  int height() const { return cell_count() / width_; }
  int cell_count() const { return static_cast<int>(flags_.size()); }
  int action_count() const { return options_.diagonal ? 8 : 4; }
  const Options& options() const { return options_; }

  bool Contains(Cell cell) const {
    return cell.x >= 0 && cell.x < width_ && cell.y >= 0 && cell.y < height();
  }
  int StateOf(Cell cell) const { return cell.y * width_ + cell.x; }
  Cell CellOf(int state) const { return {state % width_, state / width_}; }

  const std::vector<uint8_t>& flags() const { return flags_; }
  bool Is(int state, Flag flag) const { return (flags_[state] & flag) != 0; }
  bool Has(Flag flag) const { return (all_flags_ & flag) != 0; }

  // Whether routes must keep off the cell: it is keep-out, or an episode would end there without
  // reaching a goal.
  bool IsOffLimits(int state) const {
    return Is(state, kKeepOut) || (Is(state, kTerminal) && !Is(state, kGoal));
  }

  const Lanes& lanes() const { return lanes_; }
  bool has_lanes() const { return !lanes_.of_cell.empty(); }
  // Whether going `across` and `down` at that cell is against its heading.
  bool IsWrongWay(int state, double across, double down) const;
  // A bit for each move from that cell that goes against no heading.
  uint8_t RightWays(Cell cell) const;

  // Per cell, a bit for each move that can leave the cell in an episode. Walls, goals and terminals
  // have none.
  const std::vector<uint8_t>& open_moves() const { return open_moves_; }
  int offset(int move) const { return kMoves[move].y * width_ + kMoves[move].x; }
  int Land(int state, int move) const {
    return (open_moves_[state] >> move & 1) != 0 ? state + offset(move) : state;
  }

  // Calls visit(move, probability) for each move that `action` may turn into.
  template <typename Visit>
  void ForEachMove(int action, const Visit& visit) const {
    if (options_.slip < 1) visit(action, 1 - options_.slip);
    if (options_.slip == 0) return;
    for (const int move : kSlips[action]) visit(move, options_.slip / 2);
  }

 private:
  int width_;
  Options options_;
  std::vector<uint8_t> flags_;
  std::vector<uint8_t> open_moves_;
  Lanes lanes_;
  std::vector<std::array<double, 2>> directions_;  // Of each heading, across and down.
  std::vector<uint8_t> right_ways_ = {0xff};       // By the values of `of_cell`.
  uint8_t all_flags_ = 0;
};

}  // namespace ird
