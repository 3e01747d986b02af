#include "core/routing/goal_field.h"

#include <bit>

#include "base/status.h"
#include "core/routing/bucket_queue.h"
#include "core/routing/geometry.h"

namespace ird {
namespace {

constexpr int kCellsPerCheck = 1 << 16;
// Buckets narrower than this share of the typical rate would mostly be empty.
constexpr double kNarrowestBucket = 1.0 / 64;

}  // namespace

absl::Status GoalField::Flood(const CostMap& map, int goal, const Context& context) {
  const CellRates& rates = map.rates();
  const double least = rates.least_rate();
  const double width = std::max(least, kNarrowestBucket * rates.typical_rate());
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
    // Between unmarked cells, a move is free one way just when it is free the other.
    const double cost = labels_.cost(state);
    unsigned moves = map.square(state).free_moves &
                     labels_.Beaten(state, cost + least, cost + least * MoveLength(kFirstDiagonal));
    for (; moves != 0; moves &= moves - 1) {
      const int move = std::countr_zero(moves);
      const int from = labels_.Next(state, move);
      const double offer = cost + rates.rate(from) * MoveLength(move);
      if (offer * Labels::kMargin >= labels_.cost(from)) continue;
      labels_.Open(from, offer, move);
      labels_.Prefetch(from);
      queue.Push(offer, from);
    }
  }
  return absl::OkStatus();
}

}  // namespace ird
