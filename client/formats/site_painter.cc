#include "client/formats/site_painter.h"

#include <array>
#include <cmath>
#include <numbers>
#include <utility>

#include "absl/strings/ascii.h"
#include "google/protobuf/util/message_differencer.h"

namespace ird::formats {

SitePainter::SitePainter(const OccupancyMap& map, std::string floor, bool allow_unknown)
    : floor_(std::move(floor)), width_(map.width), cells_(map.cells.size(), '.') {
  const auto add = [this](const char* symbol, const std::string& feature, bool blocked) {
    v1::Terrain& terrain = *grid_.add_terrains();
    terrain.set_symbol(symbol);
    (*terrain.mutable_features())[feature] = 1;
    terrain.set_blocked(blocked);
  };
  add(".", floor_, false);
  add("#", "occupied", true);
  add("?", "unknown", !allow_unknown);
  for (size_t i = 0; i < cells_.size(); ++i) {
    if (map.cells[i] == OccupancyMap::kOccupied) cells_[i] = '#';
    if (map.cells[i] == OccupancyMap::kUnknown) cells_[i] = '?';
  }
  grid_.set_diagonal(true);
  *grid_.mutable_frame() = map.frame;
}

absl::StatusOr<int64_t> SitePainter::KeepOut(const std::vector<int8_t>& mask) {
  return Repaint(mask, OccupancyMap::kOccupied, '!',
                 [](v1::Terrain& terrain) { terrain.set_keep_out(true); });
}

absl::StatusOr<int64_t> SitePainter::Paint(const std::string& feature,
                                           const std::vector<int8_t>& mask) {
  const auto change = [&](v1::Terrain& terrain) {
    terrain.mutable_features()->erase(floor_);
    (*terrain.mutable_features())[feature] = 1;
  };
  // The plain terrain exists even if no cell has it today, so that a price list may always name it.
  v1::Terrain plain;
  change(plain);
  IRD_RETURN_IF_ERROR(SymbolOf(plain, feature[0]).status());
  return Repaint(mask, 1, feature[0], change);
}

absl::StatusOr<int64_t> SitePainter::OneWay(double heading, const std::vector<int8_t>& mask) {
  const char arrow = ">^<v"[std::lround(heading / (std::numbers::pi / 2)) & 3];
  return Repaint(mask, 1, arrow, [&](v1::Terrain& terrain) { terrain.set_one_way(heading); });
}

v1::Grid SitePainter::Finish() const {
  v1::Grid grid = grid_;
  for (size_t start = 0; start < cells_.size(); start += width_)
    grid.add_rows(&cells_[start], width_);
  return grid;
}

absl::StatusOr<int64_t> SitePainter::Repaint(const std::vector<int8_t>& mask, int level,
                                             char wanted_symbol,
                                             const std::function<void(v1::Terrain&)>& change) {
  constexpr char kBlocked = ' ';
  std::array<char, 128> successors = {};
  int64_t marked = 0;
  for (size_t i = 0; i < cells_.size(); ++i) {
    if (mask[i] < level) continue;
    char& successor = successors[static_cast<uint8_t>(cells_[i])];
    if (successor == 0) {
      v1::Terrain terrain = *Find(cells_[i]);
      change(terrain);
      IRD_ASSIGN_OR_RETURN(successor,
                           terrain.blocked() ? kBlocked : SymbolOf(terrain, wanted_symbol));
    }
    if (successor == kBlocked) continue;
    cells_[i] = successor;
    ++marked;
  }
  return marked;
}

absl::StatusOr<char> SitePainter::SymbolOf(v1::Terrain terrain, char wanted_symbol) {
  for (const v1::Terrain& known : grid_.terrains()) {
    terrain.set_symbol(known.symbol());
    if (google::protobuf::util::MessageDifferencer::Equals(terrain, known))
      return known.symbol()[0];
  }
  std::string symbols = {wanted_symbol, absl::ascii_toupper(wanted_symbol)};
  for (char symbol = '0'; symbol <= '~'; ++symbol) symbols += symbol;
  for (char symbol = '!'; symbol < '0'; ++symbol) symbols += symbol;
  for (const char symbol : symbols) {
    if (!absl::ascii_isgraph(symbol) || Find(symbol) != nullptr) continue;
    terrain.set_symbol(std::string(1, symbol));
    *grid_.add_terrains() = std::move(terrain);
    return symbol;
  }
  return absl::InvalidArgumentError(
      "the masks make over 94 combinations of terrain; give some as layers");
}

const v1::Terrain* SitePainter::Find(char symbol) const {
  for (const v1::Terrain& terrain : grid_.terrains()) {
    if (terrain.symbol()[0] == symbol) return &terrain;
  }
  return nullptr;
}

}  // namespace ird::formats
