// The readers of the world formats. To add a format, declare its reader here and choose it in
// world.cc.
#pragma once

#include "client/formats/node.h"
#include "client/formats/world.h"

namespace ird::formats {

// A reader's options, its source of files, and the world that it fills in.
struct Reading {
  const WorldOptions& options;
  const FileReader& read;
  World& world;
};

// These read the values of the keys `grid`, `tabular` and `site`.
absl::Status ReadGrid(Node node, const Reading& reading);
absl::Status ReadTabular(Node node, const Reading& reading);
absl::Status ReadSite(Node node, const Reading& reading);

// A tabular world typed with `transitions`, rather than given as the API's arrays.
absl::Status ReadTransitions(Node node, const Reading& reading);

// A ROS map's YAML file, as a site with no masks.
absl::Status ReadRosWorld(Node root, const Reading& reading);

absl::Status ReadGymnasium(Node root, const Reading& reading);

bool IsMovingAi(absl::string_view bytes);
absl::Status ReadMovingAi(const std::filesystem::path& file, absl::string_view bytes, World& world);

}  // namespace ird::formats
