#include "core/routing/sensed_map.h"

#include <algorithm>
#include <limits>
#include <map>

#include "base/status.h"
#include "core/routing/geometry.h"

namespace ird {
namespace {

// Changes are marked block by block, so that two far apart do not cost all that lies between.
constexpr int kLeastBlockSize = 64;

}  // namespace

absl::StatusOr<bool> SensedMap::Apply(const CellChanges& changes, const Context& context) {
  const CellRates& rates = base_.rates();
  const int block_size = kLeastBlockSize + 4 * Overhang(base_.footprint().radius);
  IRD_ASSIGN_OR_RETURN(const ChangedRows changed, ChangeRows(rates.site().features, changes));
  IRD_ASSIGN_OR_RETURN(const Assessment assessment, rates.Assess(changed.rows, context));
  std::vector<Patch> sensed(changed.rows.size());
  for (int row = 0; row < changed.rows.size(); ++row) {
    sensed[row].rate = assessment.rewards[row];
    if (assessment.unfamiliar[row] == 0) continue;
    sensed[row].reason = std::make_shared<Reason>(rates.model()->Why(changed.rows, row));
  }
  std::map<std::pair<int, int>, Box> blocks;
  bool differs = false;
  for (const auto& [state, change] : changes) {
    const auto row = changed.row_of.find(state);
    const Patch before = Current(state);
    Patch patch =
        Judge(state, change.blocked, row != changed.row_of.end() ? &sensed[row->second] : nullptr);
    const bool remarked = (before.square.marks & kOwnMarks) != patch.square.marks;
    if (remarked) {
      const Cell cell = grid().CellOf(state);
      Box& box =
          blocks.try_emplace({cell.x / block_size, cell.y / block_size}, cell, cell).first->second;
      box.low = {std::min(box.low.x, cell.x), std::min(box.low.y, cell.y)};
      box.high = {std::max(box.high.x, cell.x), std::max(box.high.y, cell.y)};
    } else {
      patch.square = before.square;
    }
    differs |= patch.reason && before.reason && patch.reason->features != before.reason->features;
    if (remarked || patch.rate != before.rate) {
      differs = true;
      NoteEffectOnBounds(state, patch);
    }
    Store(state, std::move(patch));
  }
  for (const auto& [block, box] : blocks) {
    IRD_RETURN_IF_ERROR(context.Check());
    Remark(box);
  }
  return differs;
}

// The patch has only the cell's own marks.
SensedMap::Patch SensedMap::Judge(int state, bool blocked, const Patch* sensed) const {
  const uint8_t mapped = base_.square(state).marks & kOwnMarks;
  Patch patch{.square = {.marks = mapped}, .rate = base_.rates().rate(state)};
  if (blocked || mapped == kWall) {
    patch.square.marks = kWall | (mapped & kKeepOut);
  } else if (sensed != nullptr) {
    patch.square.marks = (mapped & kKeepOut) | (sensed->reason ? kUnfamiliar : 0);
    patch.rate = sensed->rate;
    patch.reason = sensed->reason;
  }
  return patch;
}

void SensedMap::NoteEffectOnBounds(int state, const Patch& patch) {
  sensed_fence_ |= patch.reason != nullptr;
  least_rate_ = std::min(least_rate_, patch.rate);
  savings_ += std::max(base_.rates().rate(state) - patch.rate, 0.0) * MoveLength(kFirstDiagonal);
  if (base_.rates().unfamiliar(state) && (patch.square.marks & (kUnfamiliar | kWall)) == 0) {
    savings_ = std::numeric_limits<double>::infinity();  // A gap in the fence.
  }
}

SensedMap::Patch SensedMap::Current(int state) const {
  const Patch* patch = Find(state);
  if (patch != nullptr) return *patch;
  return {.square = base_.square(state), .rate = base_.rates().rate(state)};
}

void SensedMap::Store(int state, Patch patch) {
  if (patch.square == base_.square(state) && patch.rate == base_.rates().rate(state) &&
      patch.reason == nullptr) {
    patches_.erase(state);
  } else {
    patches_.insert_or_assign(state, std::move(patch));
    maybe_patched_[state & kFilterMask] = true;
  }
}

SensedMap::Box SensedMap::Grow(const Box& box, int margin) const {
  return {{std::max(box.low.x - margin, 0), std::max(box.low.y - margin, 0)},
          {std::min(box.high.x + margin, grid().width() - 1),
           std::min(box.high.y + margin, grid().height() - 1)}};
}

void SensedMap::Remark(const Box& changed) {
  const int margin = Overhang(base_.footprint().radius) + 1;
  const Box affected = Grow(changed, margin);
  const Box window = Grow(affected, margin);
  const int width = window.high.x - window.low.x + 1;
  std::vector<Square> before;
  for (int y = window.low.y; y <= window.high.y; ++y) {
    for (int x = window.low.x; x <= window.high.x; ++x) {
      before.push_back(square(grid().StateOf({x, y})));
    }
  }
  std::vector<Square> after = before;
  MarkSquares(width, base_.footprint(), after);
  for (int y = affected.low.y; y <= affected.high.y; ++y) {
    for (int x = affected.low.x; x <= affected.high.x; ++x) {
      const int index = (y - window.low.y) * width + x - window.low.x;
      if (after[index] == before[index]) continue;
      Patch patch = Current(grid().StateOf({x, y}));
      patch.square = after[index];
      Store(grid().StateOf({x, y}), std::move(patch));
    }
  }
}

int64_t SensedMap::bytes() const {
  return patches_.capacity() * sizeof(decltype(patches_)::value_type);
}

SensedMap::Contact SensedMap::Touch(int state, int move) const {
  const Cell from = grid().CellOf(state);
  const Cell to = {from.x + kMoves[move].x, from.y + kMoves[move].y};
  if (!grid().Contains(to)) return {};
  Contact contact{.states = {grid().StateOf(to), grid().StateOf({to.x, from.y}),
                             grid().StateOf({from.x, to.y})},
                  .count = move < kFirstDiagonal ? 1 : 3};
  for (int i = 0; i < contact.count; ++i) {
    const uint8_t marks = square(contact.states[i]).marks;
    contact.marks |= marks;
    contact.fenced += (marks & kFenceMarks) != 0 ? 1 : 0;
  }
  return contact;
}

int SensedMap::Nearest(int state, Mark mark) const {
  if ((square(state).marks & mark) != 0) return state;
  const Cell centre = grid().CellOf(state);
  const Box box = Grow({centre, centre}, Overhang(base_.footprint().radius));
  int nearest = -1;
  double least = std::numeric_limits<double>::infinity();
  for (int y = box.low.y; y <= box.high.y; ++y) {
    for (int x = box.low.x; x <= box.high.x; ++x) {
      if ((square(grid().StateOf({x, y})).marks & mark) == 0) continue;
      const double gap = SquaredGap(x - centre.x, y - centre.y);
      if (gap < least) std::tie(least, nearest) = std::pair(gap, grid().StateOf({x, y}));
    }
  }
  return nearest;
}

const Reason& SensedMap::Why(int state) const {
  const Patch* patch = Find(state);
  if (patch != nullptr && patch->reason) return *patch->reason;
  const FeatureTable& features = base_.rates().site().features;
  const auto [known, added] = reasons_.try_emplace(features.kind(state));
  if (added) known->second = base_.rates().model()->Why(features.distinct(), known->first);
  return known->second;
}

}  // namespace ird
