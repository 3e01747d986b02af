#include "core/perception/window.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "core/mdp/geometry.h"

namespace ird {
namespace {

std::optional<Cell> Within(const Point& point, int width, int height) {
  if (!(point.x() >= 0 && point.x() < width && point.y() >= 0 && point.y() < height))
    return std::nullopt;
  return Cell{static_cast<int>(point.x()), static_cast<int>(point.y())};
}

}  // namespace

Window WindowAt(const Grid& grid, Cell corner, int side) {
  const MapFrame frame = FrameOf(grid);
  const Point origin = ToMetres(frame) * Point(corner.x, grid.height() - corner.y - side);
  return {{frame.resolution, origin.x(), origin.y(), frame.yaw}, side, side};
}

void ForEachOverlap(const Grid& grid, const Window& window,
                    absl::FunctionRef<void(int, int, bool)> visit) {
  const Eigen::Affine2d to_grid = ToMetres(FrameOf(grid)).inverse() * ToMetres(window.frame);
  const Eigen::Affine2d to_window = to_grid.inverse();
  const Eigen::AlignedBox2d box =
      Eigen::AlignedBox2d(Point(0, 0), Point(window.width, window.height))
          .transformed(to_grid)
          .intersection({Point(0, 0), Point(grid.width(), grid.height())});
  if (box.isEmpty() || !box.sizes().allFinite()) return;
  const Eigen::Array2i low = box.min().array().floor().cast<int>();
  const Eigen::Array2i size = box.max().array().ceil().cast<int>() - low;
  const auto state_of = [&](int x, int up) { return grid.StateOf({x, grid.height() - 1 - up}); };

  std::vector<int32_t> first_index(size.prod(), -1);
  for (int up = 0; up < size.y(); ++up) {
    for (int x = 0; x < size.x(); ++x) {
      const Point centre(low.x() + x + 0.5, low.y() + up + 0.5);
      const std::optional<Cell> cell = Within(to_window * centre, window.width, window.height);
      if (!cell) continue;
      const int index = first_index[up * size.x() + x] = cell->y * window.width + cell->x;
      visit(state_of(low.x() + x, low.y() + up), index, false);
    }
  }
  // Where the window is finer or turned, the centres above miss some of its cells.
  if (to_grid.linear().isApprox(Eigen::Matrix2d::Identity(), 1e-6)) return;
  for (int index = 0; index < window.width * window.height; ++index) {
    const std::div_t place = std::div(index, window.width);
    const Point centre = to_grid * Point(place.rem + 0.5, place.quot + 0.5);
    const std::optional<Cell> cell =
        Within(centre - low.cast<double>().matrix(), size.x(), size.y());
    if (!cell) continue;
    int32_t& first = first_index[cell->y * size.x() + cell->x];
    if (first != index) visit(state_of(low.x() + cell->x, low.y() + cell->y), index, first >= 0);
    if (first < 0) first = index;
  }
}

}  // namespace ird
