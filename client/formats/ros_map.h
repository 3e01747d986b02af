// ROS occupancy maps, read as Nav2's map_server reads them, so that we and the robot see one map.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "client/formats/image.h"
#include "client/formats/node.h"
#include "ird/v1/mdp.pb.h"

namespace ird::formats {

struct OccupancyMap {
  static constexpr int8_t kFree = 0;
  static constexpr int8_t kOccupied = 100;
  static constexpr int8_t kUnknown = -1;

  int width = 0;
  int height = 0;
  v1::MapFrame frame;
  std::vector<int8_t> cells;  // From 0 to 100, or kUnknown. Row by row from the top.
};

// How grey levels become occupancy.
struct Shading {
  enum class Mode { kTrinary, kScale, kRaw };

  Mode mode = Mode::kTrinary;
  bool negate = false;
  float free_threshold = 0;  // Nav2 compares in single precision.
  float occupied_threshold = 1;
  // For masks: colour marks a cell however pale it is, and only a wholly clear pixel is unknown.
  bool painted = false;
};

std::vector<int8_t> Occupancy(const GreyImage& image, const Shading& shading);

bool IsRosMap(Node root);

struct RosOptions {
  bool keep_yaw = false;  // As in WorldOptions.
  bool painted = false;   // As in Shading.
  bool mask = false;      // A mask, not a map: skips the note about grey 205 being free.
};

// `root` is the map's YAML file. Adds warnings, such as about ignored keys, to `notes`.
absl::StatusOr<OccupancyMap> ReadRosMap(Node root, const FileReader& read,
                                        const RosOptions& options, std::vector<std::string>& notes);

// Writes `map` in scale mode: the YAML to `file`, and a .pgm image beside it. No cell may be
// unknown.
absl::Status WriteRosMap(const std::filesystem::path& file, const OccupancyMap& map);

// The mask's value at the centre of each cell of `map`, and kUnknown outside it. A mask finer than
// the map gives each cell the largest value within it, so that no thin line is lost.
std::vector<int8_t> Resample(const OccupancyMap& mask, const OccupancyMap& map);

}  // namespace ird::formats
