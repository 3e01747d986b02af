#include "core/routing/blocks.h"

#include <cmath>

namespace ird {
namespace {

// A cell at a block's edge represents the block only if it is cheaper than the middle by this
// share.
constexpr float kPullToMiddle = 0.1;

struct Outline {
  Cell cell;
  uint8_t exits = 0;  // A bit for each of the four straight moves by which some cell leaves.
};

Outline OutlineOf(const Plane<Square>& squares, const Plane<float>& weights, const Box& cells,
                  int side) {
  Outline outline{.cell = {cells.left, cells.top}};
  float best = HUGE_VALF;
  const float middle = 0.5F * side, pull = kPullToMiddle / (middle * middle);
  for (int y = cells.top; y < cells.bottom; ++y) {
    const Square* square = &squares.at(cells.left, y);
    const float* weight = &weights.at(cells.left, y);
    const float down = y - cells.top - middle;
    const int vertical = int{y == cells.top} | int{y == cells.bottom - 1} << 1;
    for (int i = 0; i < cells.width(); ++i) {
      if (square[i].marks != 0) continue;
      outline.exits |=
          square[i].free_moves & (vertical | int{i == 0} << 2 | int{i == cells.width() - 1} << 3);
      const float score = weight[i] * (1 + pull * ((i - middle) * (i - middle) + down * down));
      if (score < best) outline.cell = {cells.left + i, y};
      best = std::min(best, score);
    }
  }
  return outline;
}

float LineWeight(const Plane<float>& weights, Cell from, Cell to) {
  const int across = to.x - from.x, down = to.y - from.y;
  float sum = (weights.at(from.x, from.y) + weights.at(to.x, to.y)) / 2;
  for (int i = 1; i < 4; ++i)
    sum += weights.at((4 * from.x + i * across + 2) / 4, (4 * from.y + i * down + 2) / 4);
  return sum / 4 * std::sqrt(static_cast<float>(across * across + down * down));
}

}  // namespace

void FindBlocks(const Plane<Square>& squares, const Plane<float>& weights, int side, const Box& box,
                Plane<Block>& blocks) {
  Plane<Outline> outlines(box.Grown(1, squares.box.InBlocks(side)));
  for (int y = outlines.box.top; y < outlines.box.bottom; ++y) {
    for (int x = outlines.box.left; x < outlines.box.right; ++x) {
      outlines.at(x, y) = OutlineOf(
          squares, weights, Box{x, y, x + 1, y + 1}.InCells(side).Grown(0, squares.box), side);
    }
  }
  const auto leaves = [&](int x, int y, int move) {
    return (outlines.at(x, y).exits >> move & 1) != 0;
  };
  for (int y = box.top; y < box.bottom; ++y) {
    for (int x = box.left; x < box.right; ++x) {
      Block& block = blocks.at(x, y) = {.cell = outlines.at(x, y).cell};
      for (int move = 0; move < 8; ++move) {
        const auto [across, down] = kMoves[move];
        const int vertical = down < 0 ? 0 : 1, horizontal = across < 0 ? 2 : 3;
        const bool open = move < 4
                              ? leaves(x, y, move)
                              : (leaves(x, y, vertical) && leaves(x, y + down, horizontal)) ||
                                    (leaves(x, y, horizontal) && leaves(x + across, y, vertical));
        if (open)
          block.costs[move] =
              LineWeight(weights, block.cell, outlines.at(x + across, y + down).cell);
      }
    }
  }
}

}  // namespace ird
