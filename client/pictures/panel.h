// A grid with paths on it: what the terminal map and the map picture both show.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "ird/v1/mdp.pb.h"
#include "ird/v1/plan.pb.h"

namespace ird::pictures {

// The IRD robot's path has the first colour wherever it is shown.
inline constexpr char kIrdRobot[] = "IRD robot";
inline constexpr char kLiteralRobot[] = "literal robot";

struct Path {
  std::string label;  // Paths with one label have one colour in all panels.
  std::vector<v1::Cell> cells;
  // Empty, or one for each cell. A picture then joins these instead of the cells' centres.
  std::vector<v1::Pose> poses;
};

// A zone or an encounter. Its corners are as in the API's Zone.
struct Area {
  std::string label;
  std::vector<v1::Pose> polygon;
  bool is_encounter = false;
};

struct Panel {
  std::string title;
  const v1::Grid* grid = nullptr;  // Must be valid, as checked by a server or a reader.
  std::vector<Path> paths;
  // If set, a picture shades the cells by this instead of by terrain.
  const v1::Uncertainty* uncertainty = nullptr;
  std::vector<Area> areas;
};

inline int Width(const v1::Grid& grid) { return grid.rows(0).size(); }
inline int Height(const v1::Grid& grid) { return grid.rows_size(); }

// Converts a pose, or a corner of an Area, to a fractional column and row from the top left.
std::array<double, 2> PlaceOnGrid(const v1::Grid& grid, const v1::Pose& pose);

// How many cells have each symbol.
using SymbolCounts = std::array<int64_t, 256>;
SymbolCounts CountSymbols(const v1::Grid& grid);

// The cells of a plan's `states`, without the steps that stay put.
Path PathOfStates(std::string label, const v1::Grid& grid,
                  const google::protobuf::RepeatedField<int32_t>& states);

}  // namespace ird::pictures
