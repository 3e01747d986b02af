#include "core/routing/block_search.h"

#include <algorithm>
#include <bit>

#include "base/status.h"
#include "core/routing/bucket_queue.h"

namespace ird {
namespace {

// Each retry is a whole search of the blocks. After this many, the caller searches the cells.
constexpr int kMostRetries = 12;
constexpr int kBlocksPerCheck = 1 << 12;

double Octile(int across, int down) {
  const auto [fewer, more] = std::minmax({std::abs(across), std::abs(down)});
  return more + (std::numbers::sqrt2 - 1) * fewer;
}

// What A* knows of a block or a cell.
struct Label {
  float cost = HUGE_VALF;
  uint8_t move = 0;
  bool closed = false;
};

// A* (Hart, Nilsson and Raphael 1968) within `box`. costs_at(x, y) gives the cost of each move, as
// in Block::costs. The heuristic is `least` times the octile distance, which is admissible if no
// move costs less than `least` per unit of length. Returns the places after `from`, or nullopt if
// there is no path.
template <typename Cost>
absl::StatusOr<std::optional<std::vector<Cell>>> AStar(const Box& box, Cell from, Cell to,
                                                       double least, const Cost& costs_at,
                                                       const Context& context) {
  constexpr double kBucketsPerStride = 8;
  IRD_RETURN_IF_ERROR(context.MakeRoom(sizeof(Label) * box.area()));
  Plane<Label> labels(box);
  BucketQueue queue;
  queue.Reset(std::max(least, 0.05) / kBucketsPerStride);
  labels.at(from.x, from.y).cost = 0;
  queue.Push(least * Octile(to.x - from.x, to.y - from.y), labels.Index(from.x, from.y));
  for (int index = queue.Pop(), popped = 1; !labels.at(to.x, to.y).closed; index = queue.Pop()) {
    if (index == BucketQueue::kNone) return std::nullopt;
    Label& label = labels.values[index];
    if (std::exchange(label.closed, true)) continue;
    if (++popped % kBlocksPerCheck == 0) IRD_RETURN_IF_ERROR(context.Check());
    const int x = box.left + index % box.width(), y = box.top + index / box.width();
    const std::array<float, 8> costs = costs_at(x, y);
    for (int move = 0; move < 8; ++move) {
      if (costs[move] == Block::kNoMove) continue;
      const int next = index + kMoves[move].y * box.width() + kMoves[move].x;
      Label& other = labels.values[next];
      const float offer = label.cost + costs[move];
      if (offer >= other.cost || other.closed) continue;
      other = {offer, static_cast<uint8_t>(move)};
      queue.Push(offer + least * Octile(to.x - x - kMoves[move].x, to.y - y - kMoves[move].y),
                 next);
    }
  }
  std::vector<Cell> path;
  for (Cell at = to; at != from;) {
    path.push_back(at);
    const Cell move = kMoves[labels.at(at.x, at.y).move];
    at = {at.x - move.x, at.y - move.y};
  }
  std::ranges::reverse(path);
  return path;
}

}  // namespace

bool Extend(const SensedMap& map, Polyline& line, Cell to, int leeway) {
  if (IsClear(map, line.back(), Point(to.x, to.y))) {
    line.emplace_back(to.x, to.y);
    return true;
  }
  const Cell from = CellAt(map.grid(), line.back());
  const Box box = Box{from.x, from.y, from.x + 1, from.y + 1}
                      .Joined({to.x, to.y, to.x + 1, to.y + 1})
                      .Grown(leeway, map.base().squares().box);
  const auto costs_at = [&](int x, int y) {
    std::array<float, 8> costs{};
    for (unsigned moves = map.square(Cell{x, y}).free_moves; moves != 0; moves &= moves - 1) {
      const int move = std::countr_zero(moves);
      if (box.Contains(x + kMoves[move].x, y + kMoves[move].y))
        costs[move] = map.weights().at(x, y) * MoveLength(move);
    }
    return costs;
  };
  // Smoothing follows, so any reasonable path will do, and an inflated heuristic finds one far
  // sooner.
  const double greed =
      1.5 * std::max(map.weights().at(from.x, from.y), map.weights().at(to.x, to.y));
  const std::optional<std::vector<Cell>> cells = *AStar(box, from, to, greed, costs_at, {});
  if (!cells) return false;
  for (const Cell cell : *cells) line.emplace_back(cell.x, cell.y);
  return true;
}

// Two sides of a gap that is just too narrow can share a block. A move that turns out to pass
// through such a gap is struck out, and the search runs again.
absl::StatusOr<Polyline> SearchBlocks(const SensedMap& map, Cell from, Cell to,
                                      const Context& context) {
  const int side = map.base().steering()->block_side();
  if (side == 1) return Polyline();
  const Cell first = {from.x / side, from.y / side}, last = {to.x / side, to.y / side};
  std::vector<std::pair<Cell, Cell>> struck;
  const auto costs_at = [&](int x, int y) {
    std::array<float, 8> costs = map.blocks().at(x, y).costs;
    for (const auto& [block, move] : struck) {
      if (block == Cell{x, y})
        costs[std::ranges::find(kMoves, move) - kMoves.begin()] = Block::kNoMove;
    }
    return costs;
  };
  for (int retry = 0; retry < kMostRetries; ++retry) {
    IRD_ASSIGN_OR_RETURN(
        std::optional<std::vector<Cell>> blocks,
        AStar(map.base().blocks().box, first, last, side * map.least_weight(), costs_at, context));
    if (!blocks) break;
    Polyline line = {Point(from.x, from.y)};
    if (blocks->empty()) return Extend(map, line, to, 2 * side) ? line : Polyline();
    Cell at = first;
    for (const Cell block : *blocks) {
      if (!Extend(map, line, block == last ? to : map.blocks().at(block.x, block.y).cell, side)) {
        struck.emplace_back(at, Cell{block.x - at.x, block.y - at.y});
        break;
      }
      at = block;
    }
    if (at == last) return line;
  }
  return Polyline();
}

}  // namespace ird
