#include "core/routing/search.h"

#include <algorithm>
#include <bit>

#include "base/status.h"
#include "core/routing/geometry.h"

namespace ird {
namespace {

constexpr int kCellsPerCheck = 1 << 10;
constexpr int kClosedPerReopened = 2;
constexpr double kBucketsPerRate = 32;
// Open floor has a vast number of equally cheap routes. Bounds this much too high send the search
// down one of them instead of across all, and put the cost off by no more than this.
constexpr double kTieBreak = 1 + 1e-9;

// The cost with no walls and every cell at the least rate.
class OpenFloorBound {
 public:
  OpenFloorBound(const SensedMap& map, int goal)
      : goal_(map.grid().CellOf(goal)),
        rate_(map.least_rate()),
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

}  // namespace

absl::StatusOr<std::vector<int32_t>> Search::Run(const Problem& problem, const Context& context) {
  for (const int32_t state : reached_) labels_.Forget(state);
  reached_.clear();
  levels_.clear();
  queue_.Reset(problem.map.base().tariff().typical_rate() / kBucketsPerRate);
  for (const Start& start : problem.starts) {
    levels_[0].push_back({start.cost, start.state, Labels::kSeed});
  }

  const double savings = problem.map.savings();
  absl::StatusOr<bool> found;
  if (const GoalField* field = problem.field) {
    const auto bound = [=](int s) { return field->reaches(s) ? field->cost(s) - savings : 0; };
    found = SearchLevels(problem, bound, context);
  } else if (const Landmarks* landmarks = problem.landmarks) {
    const auto bound = [=, goal = landmarks->costs(problem.goal)](int state) {
      return landmarks->Bound(landmarks->costs(state), goal) - savings;
    };
    found = SearchLevels(problem, bound, context);
  } else {
    found = SearchLevels(problem, [](int) { return 0.0; }, context);
  }
  IRD_RETURN_IF_ERROR(found.status());

  std::vector<int32_t> path;
  if (!*found) return path;
  path.push_back(problem.goal);
  while (!labels_.is_seed(path.back())) path.push_back(labels_.Previous(path.back()));
  std::ranges::reverse(path);
  return path;
}

// A level is all that can be reached with so many touches. Taking them in turn keeps the order
// exact, where one number for both touches and cost would round the cost away.
template <typename Bound>
absl::StatusOr<bool> Search::SearchLevels(const Problem& problem, const Bound& bound,
                                          const Context& context) {
  while (!levels_.empty()) {
    const auto level = levels_.extract(levels_.begin());
    const size_t first = reached_.size();
    for (const Offer& offer : level.mapped()) {
      if (offer.cost >= labels_.cost(offer.state)) continue;
      labels_.Open(offer.state, offer.cost, offer.move);
      reached_.push_back(offer.state);
      queue_.Push(offer.cost, offer.state);  // The bounds do not cover fenced cells.
    }
    IRD_ASSIGN_OR_RETURN(const bool found, SearchLevel(problem, level.key(), bound, context));
    if (found) return true;
    for (size_t i = first; i < reached_.size(); ++i) labels_.Freeze(reached_[i]);
  }
  return false;
}

// Cells are taken only roughly in order, so a closed one may be opened again. The order becomes
// exact where that happens often, and once the goal is found, to settle whether a rival can beat
// it.
template <typename Bound>
absl::StatusOr<bool> Search::SearchLevel(const Problem& problem, int touches, const Bound& bound,
                                         const Context& context) {
  const SensedMap& map = problem.map;
  const Landmarks* landmarks = problem.field == nullptr ? problem.landmarks : nullptr;
  const OpenFloorBound open_floor(map, problem.goal);
  const bool may_enter = problem.entry == Entry::kAllowed && map.has_fence();
  int closed = 0;
  int reopened = 0;
  for (int state = queue_.Pop(); state != BucketQueue::kNone; state = queue_.Pop()) {
    if (state == problem.goal) [[unlikely]] {
      if (queue_.sorted()) return true;
      queue_.Sort();
      queue_.Push(labels_.cost(state), state);
      continue;
    }
    if (!labels_.Close(state)) continue;
    if (closed++ % kCellsPerCheck == 0) [[unlikely]] {
      IRD_RETURN_IF_ERROR(context.Check());
      if (reopened > closed / kClosedPerReopened) queue_.Sort();
    }
    const Square square = map.square(state);
    if (may_enter || square.marks != 0) DeferFencedMoves(problem, state, touches);

    const double rate = map.rate(state);
    const std::array<double, 2> offers = {labels_.cost(state) + rate,
                                          labels_.cost(state) + rate * MoveLength(kFirstDiagonal)};
    const Cell cell = map.grid().CellOf(state);
    unsigned moves = square.free_moves & labels_.Beaten(state, offers[0], offers[1]);
    for (; moves != 0; moves &= moves - 1) {
      const int move = std::countr_zero(moves);
      const int next = labels_.Next(state, move);
      const double offer = offers[move / kFirstDiagonal];
      const double rest =
          std::max(bound(next), open_floor({cell.x + kMoves[move].x, cell.y + kMoves[move].y}));
      reopened += labels_.was_closed(next);
      labels_.Open(next, offer, move);
      labels_.Prefetch(next);
      if (landmarks != nullptr) landmarks->Prefetch(next);
      reached_.push_back(next);
      queue_.Push(offer + rest * kTieBreak, next);
    }
  }
  return false;
}

void Search::DeferFencedMoves(const Problem& problem, int state, int touches) {
  const SensedMap& map = problem.map;
  const Square square = map.square(state);
  unsigned moves = ~square.free_moves & ((1U << map.grid().action_count()) - 1);
  for (; moves != 0; moves &= moves - 1) {
    const int move = std::countr_zero(moves);
    const SensedMap::Contact contact = map.Touch(state, move);
    if (contact.count == 0 || (contact.marks & kBarredMarks) != 0) continue;
    if (problem.entry == Entry::kForbidden && EntersFence(square.marks, contact.marks)) continue;
    const double offer = labels_.cost(state) + map.rate(state) * MoveLength(move);
    if (offer < labels_.cost(contact.states[0])) {
      levels_[touches + contact.fenced].push_back({offer, contact.states[0], move});
    }
  }
}

}  // namespace ird
