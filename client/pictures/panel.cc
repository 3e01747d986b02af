#include "client/pictures/panel.h"

#include <utility>

namespace ird::pictures {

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
