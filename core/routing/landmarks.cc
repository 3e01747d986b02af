#include "core/routing/landmarks.h"

#include <cmath>
#include <limits>
#include <ranges>

#include "base/status.h"
#include "core/compute/huge_pages.h"
#include "core/routing/goal_field.h"

namespace ird {
namespace {

constexpr int16_t kCap = std::numeric_limits<int16_t>::max();
constexpr int kSampleSize = 20'000;

// A large map gets only the four corners, or the landmarks would dominate its memory.
int CountFor(const Grid& grid) {
  return grid.cell_count() <= 1 << 20 ? Landmarks::kMostCount : Landmarks::kMostCount / 2;
}

// A sample of states, evenly spread over the part of the map that `field` reaches.
std::vector<int32_t> SampleReached(const Grid& grid, const GoalField& field, int seed) {
  std::vector<int32_t> states = {seed};
  const int stride = (grid.cell_count() / kSampleSize) | 1;
  for (int state = 0; state < grid.cell_count(); state += stride) {
    if (field.reaches(state)) states.push_back(state);
  }
  return states;
}

// The cost that one stored unit stands for. No two cells are much further apart than twice the cost
// of the farthest from the seed. The median keeps a few very costly cells from making the unit too
// coarse for all the others.
double ChooseUnit(const GoalField& field, std::vector<int32_t> states) {
  std::ranges::sort(states, {}, [&](int state) { return field.cost(state); });
  const double span =
      std::min(2 * field.cost(states.back()), 6 * field.cost(states[states.size() / 2]));
  return std::max(span / kCap, std::numeric_limits<double>::min());
}

// The states nearest to the four corners of the bounding box of `states`, and then those nearest to
// the middles of its sides.
std::vector<int32_t> Ring(const Grid& grid, const std::vector<int32_t>& states) {
  const auto [left, right] =
      std::ranges::minmax(states, {}, [&](int s) { return grid.CellOf(s).x; });
  const auto [top, bottom] = std::ranges::minmax(states);
  std::vector<int32_t> ring;
  for (const Cell way : kMoves | std::views::reverse) {
    const double x = std::lerp(grid.CellOf(left).x, grid.CellOf(right).x, (way.x + 1) / 2.0);
    const double y = std::lerp(grid.CellOf(top).y, grid.CellOf(bottom).y, (way.y + 1) / 2.0);
    ring.push_back(std::ranges::min(states, {}, [&](int state) {
      return std::abs(grid.CellOf(state).x - x) + std::abs(grid.CellOf(state).y - y);
    }));
  }
  return ring;
}

}  // namespace

Landmarks::Landmarks(const Grid& grid)
    : width_(grid.width()),
      cell_count_(grid.cell_count()),
      count_(CountFor(grid)),
      costs_(OnHugePages<int16_t>(static_cast<size_t>(cell_count_) * count_ + kMostCount)) {}

absl::StatusOr<Landmarks> Landmarks::Place(const CostMap& map, int seed, const Context& context) {
  const Grid& grid = map.grid();
  IRD_RETURN_IF_ERROR(
      context.MakeRoom(Labels::Bytes(grid) + sizeof(int16_t) * grid.cell_count() * CountFor(grid)));
  GoalField field(grid);
  IRD_RETURN_IF_ERROR(field.Flood(map, seed, context));
  const std::vector<int32_t> sample = SampleReached(grid, field, seed);
  const std::vector<int32_t> ring = Ring(grid, sample);

  Landmarks landmarks(grid);
  landmarks.unit_ = ChooseUnit(field, sample);
  const double per_unit = 1 / landmarks.unit_;
  for (int i = 0; i < landmarks.count_; ++i) {
    IRD_RETURN_IF_ERROR(field.Flood(map, ring[i], context));
    for (int state = 0; state < landmarks.cell_count_; ++state) {
      landmarks.costs_[static_cast<size_t>(state) * landmarks.count_ + i] =
          static_cast<int16_t>(std::min<double>(field.cost(state) * per_unit, kCap));
    }
  }
  return landmarks;
}

Landmarks::Costs Landmarks::OfGoal(int goal) const {
  Costs costs;
  costs.fill(kCap);
  std::copy_n(At(goal), count_, costs.begin());
  return costs;
}

}  // namespace ird
