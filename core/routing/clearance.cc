// The distance transform of Felzenszwalb and Huttenlocher (2012): down the columns, and then along
// each row as the lower envelope of parabolas. Here the parabolas are centred on the edges between
// columns, because distance is measured to a cell's nearest point and not to its centre.
#include "core/routing/clearance.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace ird {
namespace {

// For each cell, the number of rows to the nearest marked cell in its column, capped at `none`.
std::vector<uint16_t> RowsAway(const Plane<Square>& squares, uint16_t none) {
  const size_t width = squares.box.width(), size = squares.values.size();
  std::vector<uint16_t> away(size);
  for (size_t i = 0; i < size; ++i) away[i] = (squares.values[i].marks & kOwnMarks) != 0 ? 0 : none;
  const auto spread = [&](const uint16_t* __restrict from, uint16_t* __restrict to) {
    for (size_t x = 0; x < width; ++x) to[x] = std::min<uint16_t>(to[x], from[x] + 1);
  };
  for (size_t row = width; row < size; row += width) spread(&away[row - width], &away[row]);
  for (size_t row = size - width; row > 0; row -= width) spread(&away[row], &away[row - width]);
  return away;
}

struct Parabola {
  double x;
  double height;
  double from;  // Where it becomes the lowest.
};

void MeasureRow(const uint16_t* away, int width, uint16_t none, std::vector<Parabola>& envelope,
                float* clearances) {
  const auto squared = [](int rows) { return rows == 0 ? 0 : (rows - 0.5) * (rows - 0.5); };
  envelope.clear();
  for (int edge = 1; edge < width; ++edge) {
    const int rows = std::min(away[edge - 1], away[edge]);
    // Between equal columns, an edge is never nearer than one of them or an edge farther out.
    if (away[edge - 1] == away[edge]) continue;
    Parabola next{edge - 0.5, squared(rows), -HUGE_VAL};
    while (!envelope.empty()) {
      const Parabola& last = envelope.back();
      next.from = ((next.height - last.height) / (next.x - last.x) + next.x + last.x) / 2;
      if (next.from > last.from) break;
      envelope.pop_back();
    }
    envelope.push_back(next);
  }
  const double most = (none - 1.0) * (none - 1.0);
  size_t lowest = 0;
  for (int x = 0; x < width; ++x) {
    double least = std::min(squared(away[x]), most);
    if (!envelope.empty()) {
      while (lowest + 1 < envelope.size() && envelope[lowest + 1].from < x) ++lowest;
      const Parabola& nearest = envelope[lowest];
      least = std::min(least, nearest.height + (x - nearest.x) * (x - nearest.x));
    }
    clearances[x] = std::sqrt(static_cast<float>(least));
  }
}

}  // namespace

Plane<float> Clearances(const Plane<Square>& squares, int most, const Context& context) {
  constexpr int kRowsPerTask = 256;
  const int width = squares.box.width(), height = squares.box.height();
  const std::vector<uint16_t> away = RowsAway(squares, most + 1);
  Plane<float> clearances(squares.box);
  context.ParallelFor((height + kRowsPerTask - 1) / kRowsPerTask, [&](int task) {
    std::vector<Parabola> envelope;
    if (!context.Check().ok()) return;
    for (size_t y = task * kRowsPerTask;
         std::cmp_less(y, std::min((task + 1) * kRowsPerTask, height)); ++y) {
      MeasureRow(&away[y * width], width, most + 1, envelope, &clearances.values[y * width]);
    }
  });
  return clearances;
}

}  // namespace ird
