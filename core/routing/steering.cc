#include "core/routing/steering.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <optional>

#include "core/mdp/grid.h"
#include "core/routing/clearance.h"

namespace ird {
namespace {

// Touching a wall adds this many times the ground's own rate, and nothing is added at the margin.
// With the default margin, this was tuned on Nav2's depot and warehouse for more clearance than
// NavFn keeps, at no greater length.
constexpr float kTouchPenalty = 2;

// The mean rate is taken over three boxes that approximate a disc somewhat larger than the robot.
// So when a route cuts the corner of costly ground a little, the robot itself still stays off that
// ground.
constexpr double kDiscScale = 1.4;
constexpr std::array<std::array<double, 2>, 3> kBoxes = {
    {{0.92, 0.38}, {0.71, 0.71}, {0.38, 0.92}}};

// Rates are summed as integers, so that a weight does not depend on the window in which it was
// found.
constexpr double kUnitsPerTypicalRate = 1 << 16;
constexpr double kMostUnits = 1e12;

// A summed-area table (Crow 1984).
class SummedAreaTable {
 public:
  template <typename Value>
  SummedAreaTable(const Box& box, const Value& value)
      : table_({box.left, box.top, box.right + 1, box.bottom + 1}) {
    for (int y = box.top; y < box.bottom; ++y) {
      uint64_t row = 0;
      const uint64_t* above = &table_.at(box.left + 1, y);
      uint64_t* sums = &table_.at(box.left + 1, y + 1);
      for (int i = 0; i < box.width(); ++i) sums[i] = above[i] + (row += value(box.left + i, y));
    }
  }

  // Adds to `totals` the sum over a box about each of `count` cells of a row, from (x, y) on.
  void Add(int x, int y, Cell half, int count, uint64_t* __restrict totals) const {
    const uint64_t* above = &table_.at(x - half.x, y - half.y);
    const uint64_t* below = &table_.at(x - half.x, y + half.y + 1);
    const int width = 2 * half.x + 1;
    for (int i = 0; i < count; ++i)
      totals[i] += below[i + width] - below[i] - above[i + width] + above[i];
  }

 private:
  Plane<uint64_t> table_;
};

}  // namespace

Steering::Steering(double radius, double margin, double typical_rate)
    : radius_(std::min<double>(radius, kMostClearance / 4.0)),
      margin_(std::clamp<double>(margin, 1e-3, kMostClearance / 4.0)),
      typical_rate_(typical_rate),
      reach_(static_cast<int>(std::ceil(radius_ + std::max(margin_, spacing() + 3)))),
      block_side_(static_cast<int>(
          std::bit_floor(static_cast<unsigned>(std::clamp(1.4 * radius_ + 0.7, 1.0, 32.0))))) {}

int Steering::disc_reach() const {
  return static_cast<int>(std::lround(kBoxes[0][0] * kDiscScale * radius_));
}

void Steering::Weigh(const Plane<Square>& squares, const Plane<float>& clearances,
                     absl::FunctionRef<Plane<double>(const Box&)> read_rates, const Box& box,
                     Plane<float>& weights) const {
  const double disc = kDiscScale * radius_;
  const int halo = disc_reach();
  const Box around = box.Grown(halo, squares.box);
  const Plane<double> rates = read_rates(around);
  const double per_rate = kUnitsPerTypicalRate / typical_rate_;
  const auto units = [&](double rate) {
    return static_cast<int64_t>(std::clamp(rate * per_rate + 0.5, 1.0, kMostUnits));
  };
  const auto is_ground = [&](int x, int y) {
    return around.Contains(x, y) && (squares.at(x, y).marks & (kWall | kUnfamiliar)) == 0;
  };

  double least = HUGE_VAL, most = 0;
  for (int y = around.top; y < around.bottom; ++y) {
    for (int x = around.left; x < around.right; ++x) {
      if ((squares.at(x, y).marks & (kWall | kUnfamiliar)) != 0) continue;
      least = std::min(least, rates.at(x, y));
      most = std::max(most, rates.at(x, y));
    }
  }
  std::optional<SummedAreaTable> sums, counts;
  if (least < most) {
    const Box padded = {box.left - halo, box.top - halo, box.right + halo, box.bottom + halo};
    sums.emplace(padded, [&](int x, int y) { return is_ground(x, y) ? units(rates.at(x, y)) : 0; });
    counts.emplace(padded, is_ground);
  }

  const auto radius = static_cast<float>(radius_), per_margin = static_cast<float>(1 / margin_);
  std::vector<uint64_t> sum(box.width()), count(box.width());
  for (int y = box.top; y < box.bottom; ++y) {
    if (sums) {
      std::ranges::fill(sum, 0);
      std::ranges::fill(count, 0);
      for (const auto& [across, down] : kBoxes) {
        const Cell half = {static_cast<int>(std::lround(across * disc)),
                           static_cast<int>(std::lround(down * disc))};
        sums->Add(box.left, y, half, box.width(), sum.data());
        counts->Add(box.left, y, half, box.width(), count.data());
      }
    }
    const Square* square = &squares.at(box.left, y);
    const double* rate = &rates.at(box.left, y);
    const float* clearance = &clearances.at(box.left, y);
    float* weight = &weights.at(box.left, y);
    for (int i = 0; i < box.width(); ++i) {
      const bool wall = (square[i].marks & kWall) != 0,
                 alone = !sums || (square[i].marks & kUnfamiliar) != 0;
      const double mean = wall    ? kUnitsPerTypicalRate
                          : alone ? units(rate[i])
                                  : static_cast<double>(static_cast<int64_t>(sum[i])) /
                                        static_cast<int64_t>(count[i]);
      const float nearness = std::clamp(1 - (clearance[i] - radius) * per_margin, 0.0F, 2.0F);
      weight[i] = static_cast<float>(mean / kUnitsPerTypicalRate) *
                  (1 + kTouchPenalty * nearness * nearness);
    }
  }
}

}  // namespace ird
