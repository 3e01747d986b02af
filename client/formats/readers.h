// The reader of each format of world. ReadWorld picks one; a new format is added here and there.
#pragma once

#include "client/formats/node.h"
#include "client/formats/world.h"

namespace ird::formats {

// What a reader works with and on.
struct Reading {
  const WorldOptions& options;
  const FileReader& read;
  World& world;
};

// The values of the keys `grid`, `tabular` and `site`.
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
