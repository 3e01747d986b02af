#include "core/routing/goal_field.h"

#include <bit>

#include "base/status.h"
#include "core/mdp/geometry.h"
#include "core/routing/bucket_queue.h"

namespace ird {
namespace {

constexpr int kCellsPerCheck = 1 << 16;
// Buckets narrower than this share of the typical rate would mostly be empty.
constexpr double kNarrowestBucket = 1.0 / 64;

// A bit for each neighbour from which a free move leads to `state`.
unsigned MovesBack(const CostMap& map, int state) {
  constexpr std::array<int, 8> kOpposite = {1, 0, 3, 2, 7, 6, 5, 4};
  const Cell cell = map.grid().CellOf(state);
  unsigned moves = 0;
  for (int move = 0; move < 8; ++move) {
    const Cell from = {cell.x + kMoves[move].x, cell.y + kMoves[move].y};
    if (!map.grid().Contains(from)) continue;
    const Square square = map.square(map.grid().StateOf(from));
    if (square.marks == 0) moves |= (square.free_moves >> kOpposite[move] & 1U) << move;
  }
  return moves;
}

}  // namespace

absl::Status GoalField::Flood(const CostMap& map, int goal, const Context& context) {
  const bool one_way = map.grid().has_lanes();
  const double least = map.least_weight();
  const double width = std::max(least, kNarrowestBucket * map.typical_weight());
  BucketQueue queue;
  queue.Reset(width);
  if (width > least) queue.Sort();  // Otherwise no state can improve another of its bucket.
  labels_.ForgetAll();
  labels_.Open(goal, 0, Labels::kSeed);
  queue.Push(0, goal);
  int closed = 0;
  for (int state = queue.Pop(); state != BucketQueue::kNone; state = queue.Pop()) {
    if (!labels_.Close(state)) continue;
    if (++closed % kCellsPerCheck == 0) IRD_RETURN_IF_ERROR(context.Check());
    const double cost = labels_.cost(state);
    // Without one-way ground, free moves between unmarked cells are symmetric.
    unsigned moves =
        (one_way ? MovesBack(map, state) : map.square(state).free_moves) &
        labels_.ImprovingMoves(state, cost + least, cost + least * MoveLength(kFirstDiagonal));
    for (; moves != 0; moves &= moves - 1) {
      const int move = std::countr_zero(moves);
      const int from = labels_.Next(state, move);
      const double offer = cost + map.weight(from) * MoveLength(move);
      if (offer * Labels::kMargin >= labels_.cost(from)) continue;
      labels_.Open(from, offer, move);
      labels_.Prefetch(from);
      queue.Push(offer, from);
    }
  }
  return absl::OkStatus();
}

}  // namespace ird
