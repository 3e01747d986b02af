// Where a round robot may stand and move, given where walls, keep-out zones and unfamiliar ground
// lie.
#pragma once

#include <cstdint>
#include <vector>

#include "core/mdp/grid.h"
#include "core/routing/plane.h"

namespace ird {

enum Mark : uint8_t {
  // What a cell is.
  kWall = 1,
  kKeepOut = 2,
  kUnfamiliar = 4,
  // What a robot centred on it overlaps, the cell itself included.
  kNearWall = 8,
  kNearKeepOut = 16,
  kNearUnfamiliar = 32,
};

inline constexpr uint8_t kOwnMarks = kWall | kKeepOut | kUnfamiliar;
inline constexpr uint8_t kBarredMarks = kWall | kKeepOut | kNearWall | kNearKeepOut;
inline constexpr uint8_t kFenceMarks = kUnfamiliar | kNearUnfamiliar;

// One cell of the costmap.
struct Square {
  uint8_t marks = 0;
  // A bit for each move that neither ends on a marked cell nor passes the corner of one, and
  // goes the right way.
  uint8_t free_moves = 0;

  bool operator==(const Square&) const = default;
};

struct Footprint {
  double radius = 0;        // In cells.
  bool walls_only = false;  // If set, keep-out zones and one-way ground are ignored.
};

// How many cells away, along either axis, a cell can be and still be overlapped.
int Overhang(double radius);

// The square of the distance from the centre of one cell to the nearest point of another.
double SquaredGap(int dx, int dy);

// Computes each square's kNear marks and free moves from the kOwnMarks of all, in time that does
// not grow with the radius. The robot's centre cannot leave the plane, but its disc may overhang
// the edge.
void MarkSquares(const Grid& grid, const Footprint& footprint, Plane<Square>& plane);

}  // namespace ird
