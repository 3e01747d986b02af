#include "core/mdp/grid_stencil.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numbers>

#include "core/compute/denormals.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/mdp/grid_stencil.cc"
#include "hwy/foreach_target.h"
// Highway's other headers must come after that one.
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace ird::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<double, kLanes>;
using WordTag = hn::Rebind<uint64_t, Tag>;
using ByteTag = hn::Rebind<uint8_t, Tag>;
using Vec = hn::Vec<Tag>;
using Words = hn::Vec<WordTag>;
constexpr size_t kWidth = hn::MaxLanes(Tag());
constexpr size_t kBlock = DeterministicPolicy::kBlock;
static_assert(std::endian::native == std::endian::little, "actions are packed into words");

HWY_INLINE Words LoadBytes(const uint8_t* bytes) {
  return PromoteTo(WordTag(), PromoteTo(hn::Rebind<uint32_t, Tag>(), LoadU(ByteTag(), bytes)));
}

HWY_INLINE Words LoadActions(const uint8_t* row, size_t cell) {
  const auto* words = reinterpret_cast<const uint64_t*>(row + cell / kBlock * kBlock);
  const Words packed = LoadU(WordTag(), words + cell % kLanes);
  return And(ShiftRightSame(packed, static_cast<int>(cell % kBlock / kLanes * 8)),
             Set(WordTag(), 0xFF));
}

HWY_INLINE auto IsOpen(Words open_moves, int move) {
  return RebindMask(Tag(), TestBit(open_moves, Set(WordTag(), 1U << move)));
}

// Slipping is symmetric, so this turns values by move into values by action, and flows by action
// into flows by move.
HWY_INLINE Vec Slip(const Vec* unslipped, int index, Vec straight, Vec sideways) {
  const Vec sides = Add(unslipped[kSlips[index][0]], unslipped[kSlips[index][1]]);
  return MulAdd(sides, sideways, Mul(unslipped[index], straight));
}

// The values where each move from `cell` onwards lands.
template <int kActions>
HWY_INLINE void LoadLandings(const double* later, ptrdiff_t width, const uint8_t* open_moves,
                             Vec* landings) {
  constexpr uint64_t kAllOpen = 0x0101010101010101U * ((1U << kActions) - 1);
#pragma GCC unroll 8
  for (int move = 0; move < kActions; ++move) {
    landings[move] = LoadU(Tag(), later + kMoves[move].y * width + kMoves[move].x);
  }
  uint64_t moves = kAllOpen;
  std::memcpy(&moves, open_moves, kWidth);
  if (HWY_LIKELY(moves == kAllOpen)) return;
  const Words open = LoadBytes(open_moves);
#pragma GCC unroll 8
  for (int move = 0; move < kActions; ++move) {
    landings[move] = IfThenElse(IsOpen(open, move), landings[move], Load(Tag(), later));
  }
}

template <int kActions, bool kSlippery, bool kByAction>
void BackUpCells(const GridStencil& stencil, GridStencil::Backup arrays, size_t begin, size_t end) {
  const Tag d;
  const ptrdiff_t width = stencil.grid().width();
  const size_t plane = GridStencil::PlaneSize(stencil.size());
  const uint8_t* open_moves = stencil.open_moves();
  const double slip = stencil.grid().options().slip;
  const Vec straight = Set(d, 1 - slip), sideways = Set(d, slip / 2);
  const Vec discount = Set(d, arrays.discount);
  // Where all actions earn the same, the reward can be added once, after the maximum.
  constexpr bool kSameReward = kActions == 4 && !kByAction;
  for (size_t block = begin; block < end; block += kBlock) {
    for (size_t lane = 0; lane < kLanes; lane += kWidth) {
      Words packed = Zero(WordTag());
      for (size_t cell = block + lane; cell < block + kBlock; cell += kLanes) {
        Vec landings[kActions];
        LoadLandings<kActions>(arrays.later + cell, width, open_moves + cell, landings);
        Vec best = Zero(d);
        Words best_action = Zero(WordTag());  // In the top byte.
#pragma GCC unroll 8
        for (int action = 0; action < kActions; ++action) {
          Vec q = kSlippery ? Slip(landings, action, straight, sideways) : landings[action];
          if (!kSameReward) {
            const Vec reward = Load(d, arrays.rewards + (kByAction ? action * plane : 0) + cell);
            q = MulAdd(q, discount, action < 4 ? reward : Mul(reward, Set(d, std::numbers::sqrt2)));
          }
          const Words code = Set(WordTag(), static_cast<uint64_t>(action) << 56);
          if (action > 0)
            best_action = IfThenElse(RebindMask(WordTag(), Gt(q, best)), code, best_action);
          best = action > 0 ? Max(best, q) : q;
        }
        if (kSameReward) best = MulAdd(best, discount, Load(d, arrays.rewards + cell));
        Store(best, d, arrays.values + cell);
        packed = Or(hn::ShiftRight<8>(packed), best_action);
      }
      StoreU(packed, WordTag(), reinterpret_cast<uint64_t*>(arrays.actions + block) + lane);
    }
  }
}

template <int kActions>
auto ChooseBackup(bool slippery, bool by_action) {
  if (slippery) {
    return by_action ? BackUpCells<kActions, true, true> : BackUpCells<kActions, true, false>;
  }
  return by_action ? BackUpCells<kActions, false, true> : BackUpCells<kActions, false, false>;
}

void BackUpKernel(const GridStencil& stencil, const GridStencil::Backup& arrays, size_t begin,
                  size_t end) {
  const Grid::Options& options = stencil.grid().options();
  const auto choose = options.diagonal ? ChooseBackup<8> : ChooseBackup<4>;
  choose(options.slip > 0, arrays.by_action)(stencil, arrays, begin, end);
}

HWY_INLINE bool DropIfNegligible(double* mass, size_t size, double negligible) {
  const Tag d;
  Vec largest = Zero(d);
  for (size_t i = 0; i < size; i += kWidth) largest = Max(largest, Load(d, mass + i));
  if (!AllTrue(d, Lt(largest, Set(d, negligible)))) return false;
  if (!AllTrue(d, Eq(largest, Zero(d)))) std::fill_n(mass, size, 0.0);
  return true;
}

// Flows are gathered for a stretch of cells and then added a direction at a time, since overlapping
// unaligned stores and loads would stall.
template <int kActions>
GridStencil::Range AdvectCells(const GridStencil& stencil, GridStencil::Advection arrays,
                               size_t begin, size_t end) {
  const Tag d;
  constexpr size_t kStretch = kBlock / 2;
  HWY_ALIGN double flows[kActions][kStretch];
  const size_t plane = GridStencil::PlaneSize(stencil.size());
  const double slip = stencil.grid().options().slip;
  const Vec straight = Set(d, 1 - slip), sideways = Set(d, slip / 2);
  GridStencil::Range live = {end, end};
  for (size_t first = begin; first < end; first += kStretch) {
    if (DropIfNegligible(arrays.mass + first, kStretch, arrays.negligible)) continue;
    live = {std::min(live.first, first), first + kStretch};
    for (size_t i = 0, cell = first; i < kStretch; i += kWidth, cell += kWidth) {
      const Vec mass = Load(d, arrays.mass + cell);
      Store(Zero(d), d, arrays.mass + cell);
      const Words actions = LoadActions(arrays.actions, cell);
      const Words open = LoadBytes(stencil.open_moves() + cell);
      Vec taken[kActions];
#pragma GCC unroll 8
      for (int action = 0; action < kActions; ++action) {
        taken[action] = IfThenElseZero(RebindMask(d, Eq(actions, Set(WordTag(), action))), mass);
        double* visits = arrays.visits + action * plane + cell;
        Store(Add(Load(d, visits), taken[action]), d, visits);
      }
      Vec staying = Load(d, arrays.next_mass + cell);
#pragma GCC unroll 8
      for (int move = 0; move < kActions; ++move) {
        const Vec flow = Slip(taken, move, straight, sideways);
        Store(IfThenElseZero(IsOpen(open, move), flow), d, flows[move] + i);
        staying = Add(staying, IfThenZeroElse(IsOpen(open, move), flow));
      }
      Store(staying, d, arrays.next_mass + cell);
    }
    for (int move = 0; move < kActions; ++move) {
      double* landing = arrays.next_mass + first + stencil.grid().offset(move);
      for (size_t i = 0; i < kStretch; i += kWidth) {
        StoreU(Add(LoadU(d, landing + i), Load(d, flows[move] + i)), d, landing + i);
      }
    }
  }
  return live;
}

GridStencil::Range AdvectKernel(const GridStencil& stencil, const GridStencil::Advection& arrays,
                                size_t begin, size_t end) {
  return (stencil.grid().options().diagonal ? AdvectCells<8> : AdvectCells<4>)(stencil, arrays,
                                                                               begin, end);
}

}  // namespace ird::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ird {

HWY_EXPORT(BackUpKernel);
HWY_EXPORT(AdvectKernel);

GridStencil::GridStencil(const Grid& grid) : grid_(grid), open_moves_(grid.open_moves()) {
  open_moves_.resize(DeterministicPolicy::Pad(open_moves_.size()));
}

void GridStencil::BackUp(const Backup& arrays, size_t begin, size_t end) const {
  const FlushDenormals flush;
  HWY_DYNAMIC_DISPATCH(BackUpKernel)(*this, arrays, begin, end);
}

GridStencil::Range GridStencil::Advect(const Advection& arrays, Range cells) const {
  const FlushDenormals flush;
  const auto [begin, end] =
      HWY_DYNAMIC_DISPATCH(AdvectKernel)(*this, arrays, cells.first, cells.second);
  const size_t reach = DeterministicPolicy::Pad(grid_.width() + 1),
               first = begin / DeterministicPolicy::kBlock * DeterministicPolicy::kBlock;
  return {first - std::min(first, reach), std::min(DeterministicPolicy::Pad(end) + reach, size())};
}

}  // namespace ird
#endif
