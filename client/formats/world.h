// Reads a world from any file that we know: docs/formats.md describes them.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/formats/file.h"
#include "client/formats/source_map.h"
#include "ird/v1/mdp.pb.h"

namespace ird::formats {

struct WorldOptions {
  std::optional<int> horizon;        // Replaces the file's.
  std::optional<double> discount;    // Replaces the file's.
  std::vector<std::string> without;  // Features of a table, or layers, to leave out.
  bool allow_unknown = false;        // Leaves the unknown cells of a ROS map unblocked.
  bool keep_yaw = false;             // Turns a ROS map by its origin's yaw, which Nav2 ignores.
};

struct World {
  v1::Mdp mdp;
  std::vector<std::string> notes;  // Warnings for the user about how the file was read.
  SourceMap sources;
  // By index, where a tabular file names them. The API knows only the indices.
  std::vector<std::string> state_names;
  std::vector<std::string> action_names;
};

// Detects the format from the content: a grid or tabular world in YAML or JSON, a ROS map, a site
// file, a Moving AI map or a Gymnasium table. Errors start with "FILE:LINE: " or "FILE: ". Most
// validation is left to the server; World::sources maps its errors back to lines.
absl::StatusOr<World> ReadWorld(const std::filesystem::path& file, const WorldOptions& options = {},
                                const FileReader& read = ReadFile);

}  // namespace ird::formats
