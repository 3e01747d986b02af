#include "core/routing/sensed_map.h"

#include <algorithm>
#include <limits>
#include <map>

#include "base/status.h"
#include "core/routing/geometry.h"

namespace ird {
namespace {

// Changes are surveyed block by block, so that two far apart do not cost all that lies between.
constexpr int kLeastBlockSize = 64;

}  // namespace

absl::StatusOr<bool> SensedMap::Apply(const CellChanges& changes, const Context& context) {
  const Tariff& tariff = base_.tariff();
  const int block_size = kLeastBlockSize + 4 * Overhang(base_.footprint().radius);
  std::map<int32_t, std::map<NamedValues, Appraisal>> appraisals;  // A spill has few kinds.
  std::map<std::pair<int, int>, Box> blocks;
  bool differs = false;
  for (const auto& [state, change] : changes) {
    const Appraisal* appraisal = nullptr;
    if (!change.features.empty()) {
      auto [entry, added] =
          appraisals[tariff.mdp().features().kind(state)].try_emplace(change.features);
      if (added) {
        IRD_RETURN_IF_ERROR(context.Check());
        IRD_ASSIGN_OR_RETURN(entry->second,
                             tariff.Appraise(state, change.features, widened_belief_));
      }
      appraisal = &entry->second;
    }
    const Patch before = Current(state);
    Patch patch = Judge(state, change.blocked, appraisal);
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
    if (remarked || patch.rate != before.rate) {
      differs = true;
      NoteEffectOnBounds(state, patch);
    }
    Store(state, std::move(patch));
  }
  for (const auto& [block, box] : blocks) {
    IRD_RETURN_IF_ERROR(context.Check());
    Resurvey(box);
  }
  return differs;
}

// The patch has only the cell's own marks.
SensedMap::Patch SensedMap::Judge(int state, bool blocked, const Appraisal* appraisal) const {
  const uint8_t mapped = base_.square(state).marks & kOwnMarks;
  Patch patch{.square = {.marks = mapped}, .rate = base_.tariff().rate(state)};
  if (blocked || mapped == kWall) {
    patch.square.marks = kWall | (mapped & kKeepOut);
  } else if (appraisal != nullptr) {
    patch.square.marks = (mapped & kKeepOut) | (appraisal->blame ? kUnfamiliar : 0);
    patch.rate = appraisal->rate;
    patch.blame = appraisal->blame;
  }
  return patch;
}

void SensedMap::NoteEffectOnBounds(int state, const Patch& patch) {
  sensed_fence_ |= patch.blame != nullptr;
  least_rate_ = std::min(least_rate_, patch.rate);
  savings_ += std::max(base_.tariff().rate(state) - patch.rate, 0.0) * MoveLength(kFirstDiagonal);
  if (base_.tariff().unfamiliar(state) && (patch.square.marks & (kUnfamiliar | kWall)) == 0) {
    savings_ = std::numeric_limits<double>::infinity();  // A gap in the fence.
  }
}

SensedMap::Patch SensedMap::Current(int state) const {
  const Patch* patch = Find(state);
  if (patch != nullptr) return *patch;
  return {.square = base_.square(state), .rate = base_.tariff().rate(state)};
}

void SensedMap::Store(int state, Patch patch) {
  if (patch.square == base_.square(state) && patch.rate == base_.tariff().rate(state) &&
      patch.blame == nullptr) {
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

void SensedMap::Resurvey(const Box& changed) {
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
  Survey(width, base_.footprint(), after);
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

std::vector<std::string> SensedMap::Blame(int state) const {
  const Patch* patch = Find(state);
  return patch != nullptr && patch->blame ? *patch->blame : base_.tariff().Blame(state);
}

}  // namespace ird
