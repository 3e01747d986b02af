#include "client/pictures/panel.h"

#include <complex>
#include <utility>

namespace ird::pictures {

std::array<double, 2> PlaceOnGrid(const v1::Grid& grid, const v1::Pose& pose) {
  if (!grid.has_frame()) return {pose.x(), pose.y()};
  const v1::Pose& origin = grid.frame().origin();
  const auto place = std::complex(pose.x() - origin.x(), pose.y() - origin.y()) *
                     std::polar(1 / grid.frame().resolution(), -origin.yaw());
  return {place.real(), Height(grid) - place.imag()};
}

SymbolCounts CountSymbols(const v1::Grid& grid) {
  SymbolCounts counts{};
  for (const std::string& row : grid.rows()) {
    for (const unsigned char symbol : row) ++counts[symbol];
  }
  return counts;
}

Path PathOfStates(std::string label, const v1::Grid& grid,
                  const google::protobuf::RepeatedField<int32_t>& states) {
  Path path{.label = std::move(label)};
  for (int step = 0; step < states.size(); ++step) {
    if (step > 0 && states[step] == states[step - 1]) continue;
    v1::Cell& cell = path.cells.emplace_back();
    cell.set_x(states[step] % Width(grid));
    cell.set_y(states[step] / Width(grid));
  }
  return path;
}

}  // namespace ird::pictures
