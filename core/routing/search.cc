#include "core/routing/search.h"

#include <algorithm>
#include <bit>

#include "base/status.h"
#include "core/mdp/geometry.h"

namespace ird {
namespace {

constexpr int kCellsPerCheck = 1 << 10;
// With more kinds than this, rates are unlikely to be in the cache and are prefetched.
constexpr int kCachedRates = 1 << 14;
constexpr int kClosedPerReopened = 2;
// Narrower buckets reopen fewer cells, but leave more empty buckets to skip.
constexpr double kBucketsPerRate = 32;
// Open floor has a vast number of equally cheap routes. Inflating the heuristic by this factor
// sends the search down one of them instead of across all, and raises the route's cost by at most
// the same factor.
constexpr double kTieBreak = 1 + 1e-9;

// The cost with no walls and every cell at the least rate.
class OpenFloorBound {
 public:
  OpenFloorBound(const SensedMap& map, int goal)
      : goal_(map.grid().CellOf(goal)),
        rate_(map.least_weight()),
        sideways_(rate_ * (map.grid().options().diagonal ? MoveLength(kFirstDiagonal) - 1 : 1)) {}

  double operator()(Cell cell) const {
    const int dx = std::abs(cell.x - goal_.x);
    const int dy = std::abs(cell.y - goal_.y);
    return rate_ * std::max(dx, dy) + sideways_ * std::min(dx, dy);
  }

 private:
  Cell goal_;
  double rate_;
  double sideways_;
};

// The field cost below which the field is still right on the changed map. The field's paths only
// descend, so from a state below the least cost of any changed cell they meet no change. Returns 0
// if a change may have made a cheaper path.
double ClearBelow(const GoalField& field, const SensedMap& map) {
  double least = map.savings() > 0 ? 0 : Labels::kUnreached;
  map.ForEachChangedState([&](int state) { least = std::min(least, field.cost(state)); });
  return least;
}

}  // namespace

absl::StatusOr<std::vector<int32_t>> Search::Run(const Problem& problem, const Context& context) {
  for (const int32_t state : reached()) labels_.Forget(state);
  reached_count_ = 0;
  levels_.clear();
  queue_.Reset(problem.map.base().typical_weight() / kBucketsPerRate);
  for (const Start& start : problem.starts) {
    levels_[0].push_back({start.cost, start.state, Labels::kSeed});
  }

  const double savings = problem.map.savings();
  clear_below_ = problem.field != nullptr ? ClearBelow(*problem.field, problem.map) : 0;
  absl::StatusOr<int> end;
  if (const GoalField* field = problem.field) {
    const auto bound = [=](int s) { return field->reaches(s) ? field->cost(s) - savings : 0; };
    end = SearchLevels(problem, bound, context);
  } else if (const Landmarks* landmarks = problem.landmarks) {
    const auto bound = [=, goal = landmarks->OfGoal(problem.goal)](int state) {
      return landmarks->Bound(state, goal) - savings;
    };
    end = SearchLevels(problem, bound, context);
  } else {
    end = SearchLevels(problem, [](int) { return 0.0; }, context);
  }
  IRD_RETURN_IF_ERROR(end.status());

  std::vector<int32_t> path;
  if (*end == BucketQueue::kNone) return path;
  path.push_back(*end);
  while (!labels_.is_seed(path.back())) path.push_back(labels_.Previous(path.back()));
  std::ranges::reverse(path);
  while (path.back() != problem.goal) path.push_back(problem.field->Next(path.back()));
  return path;
}

// Level n is all that can be reached with n touches of the fence. Searching the levels in turn
// minimises touches and then cost exactly, whereas a single number for both would round the cost
// away.
template <typename Bound>
absl::StatusOr<int> Search::SearchLevels(const Problem& problem, const Bound& bound,
                                         const Context& context) {
  while (!levels_.empty()) {
    const auto level = levels_.extract(levels_.begin());
    const size_t first = reached_count_;
    for (const Offer& offer : level.mapped()) {
      if (offer.cost >= labels_.cost(offer.state)) continue;
      Open(offer.state, offer.cost, offer.move);
      // The bound holds only on unmarked cells.
      const bool covered = problem.map.square(offer.state).marks == 0;
      queue_.Push(offer.cost + (covered ? std::max(bound(offer.state), 0.0) : 0), offer.state);
    }
    IRD_ASSIGN_OR_RETURN(const int end, SearchLevel(problem, level.key(), bound, context));
    if (end != BucketQueue::kNone) return end;
    for (size_t i = first; i < reached_count_; ++i) labels_.Freeze(reached_[i]);
  }
  return BucketQueue::kNone;
}

// The queue is only roughly in order, so a closed cell may be reopened. The queue is switched to
// exact order if that happens often, and also once the goal is reached, to make sure that no
// cheaper path remains.
template <typename Bound>
absl::StatusOr<int> Search::SearchLevel(const Problem& problem, int touches, const Bound& bound,
                                        const Context& context) {
  const SensedMap& map = problem.map;
  const Landmarks* landmarks = problem.field == nullptr ? problem.landmarks : nullptr;
  const OpenFloorBound open_floor(map, problem.goal);
  const bool may_enter = map.has_fence();
  const CellRates& rates = map.base().rates();
  const bool many_rates = rates.site().features.kind_count() > kCachedRates;
  int closed = 0;
  int reopened = 0;
  for (int state = queue_.Pop(); state != BucketQueue::kNone; state = queue_.Pop()) {
    const bool clear = clear_below_ > 0 && problem.field->cost(state) < clear_below_;
    if (state == problem.goal || clear) [[unlikely]] {
      if (queue_.sorted()) return state;
      queue_.Sort();
      queue_.Push(labels_.cost(state) + std::max(bound(state), 0.0), state);
      continue;
    }
    if (!labels_.Close(state)) continue;
    if (closed++ % kCellsPerCheck == 0) [[unlikely]] {
      IRD_RETURN_IF_ERROR(context.Check());
      if (reopened > closed / kClosedPerReopened) queue_.Sort();
    }
    const Square square = map.square(state);
    if (may_enter) DeferFencedMoves(problem, state, touches);

    const double rate = map.weight(state);
    const std::array<double, 2> offers = {labels_.cost(state) + rate,
                                          labels_.cost(state) + rate * MoveLength(kFirstDiagonal)};
    const Cell cell = map.grid().CellOf(state);
    unsigned moves = square.free_moves & labels_.ImprovingMoves(state, offers[0], offers[1]);
    for (; moves != 0; moves &= moves - 1) {
      const int move = std::countr_zero(moves);
      const int next = labels_.Next(state, move);
      const double offer = offers[move / kFirstDiagonal];
      const double rest =
          std::max(bound(next), open_floor({cell.x + kMoves[move].x, cell.y + kMoves[move].y}));
      reopened += labels_.was_closed(next);
      Open(next, offer, move);
      labels_.Prefetch(next);
      if (many_rates) rates.Prefetch(next);
      if (landmarks != nullptr) landmarks->Prefetch(next);
      queue_.Push(offer + rest * kTieBreak, next);
    }
  }
  return BucketQueue::kNone;
}

void Search::DeferFencedMoves(const Problem& problem, int state, int touches) {
  const SensedMap& map = problem.map;
  const Square square = map.square(state);
  unsigned moves = ~square.free_moves & ((1U << map.grid().action_count()) - 1);
  if (moves != 0 && map.grid().has_lanes()) moves &= map.grid().RightWays(map.grid().CellOf(state));
  for (; moves != 0; moves &= moves - 1) {
    const int move = std::countr_zero(moves);
    const SensedMap::Contact contact = map.Touch(state, move);
    if (contact.count == 0 || (contact.marks & kBarredMarks) != 0) continue;
    const double offer = labels_.cost(state) + map.weight(state) * MoveLength(move);
    if (offer < labels_.cost(contact.states[0])) {
      levels_[touches + contact.fenced].push_back({offer, contact.states[0], move});
    }
  }
}

}  // namespace ird
