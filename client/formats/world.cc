#include "client/formats/world.h"

#include <algorithm>
#include <array>
#include <utility>

#include "client/formats/npy.h"
#include "client/formats/readers.h"
#include "client/formats/ros_map.h"

namespace ird::formats {
namespace {

// Our own format: the API's Mdp message, with shorter ways to write its parts.
absl::Status ReadOwnFormat(Node root, const Reading& reading) {
  static constexpr std::array kReaders = {std::pair{"grid", &ReadGrid},
                                          std::pair{"tabular", &ReadTabular},
                                          std::pair{"site", &ReadSite}};
  // The last four are the server's output, so that a stored world reads back.
  IRD_ASSIGN_OR_RETURN(const Fields fields,
                       Fields::Of(root, {"grid", "tabular", "site", "horizon", "discount", "name",
                                         "uid", "summary", "create_time"}));
  v1::Mdp& mdp = reading.world.mdp;
  for (const auto& [key, read] : kReaders) {
    const std::optional<Node> node = fields.Find(key);
    if (!node) continue;
    if (mdp.dynamics_case() != v1::Mdp::DYNAMICS_NOT_SET)
      return node->Error("a file holds one world");
    reading.world.sources.Add(key, node->place());
    IRD_RETURN_IF_ERROR(read(*node, reading));
  }
  if (mdp.dynamics_case() == v1::Mdp::DYNAMICS_NOT_SET) {
    return Invalid(Place(root.file()), "the key grid, tabular or site is missing");
  }
  if (const std::optional<Node> node = fields.Find("horizon")) {
    IRD_ASSIGN_OR_RETURN(const int horizon, node->As<int>());
    mdp.set_horizon(horizon);
    reading.world.sources.Add("horizon", node->place());
  }
  if (const std::optional<Node> node = fields.Find("discount")) {
    IRD_ASSIGN_OR_RETURN(const double discount, node->As<double>());
    mdp.set_discount(discount);
    reading.world.sources.Add("discount", node->place());
  }
  return absl::OkStatus();
}

absl::Status ReadAnyFormat(const std::filesystem::path& file, const Reading& reading) {
  IRD_ASSIGN_OR_RETURN(const std::string bytes, reading.read(file));
  if (IsImage(bytes)) return Invalid(Place(file), "this is an image; name the ROS map's YAML file");
  if (IsNpy(bytes))
    return Invalid(Place(file), "this is an array; name it under a world's layers or features");
  if (IsMovingAi(bytes) || HasExtension(file, ".map"))
    return ReadMovingAi(file, bytes, reading.world);
  IRD_ASSIGN_OR_RETURN(const Document document, ParseDocument(file, bytes));
  const Node root(document);
  if (!root.is_mapping()) {
    return root.Expected(
        "a grid, tabular or site file, a ROS or Moving AI map, or a Gymnasium table");
  }
  if (IsRosMap(root)) return ReadRosWorld(root, reading);
  if (root.Find("P") || root.Find("initial_state_distrib")) return ReadGymnasium(root, reading);
  return ReadOwnFormat(root, reading);
}

absl::Status LeaveOut(const std::vector<std::string>& names, v1::Mdp& mdp) {
  for (const std::string& name : names) {
    auto& features = mdp.has_grid() ? *mdp.mutable_grid()->mutable_layers()
                                    : *mdp.mutable_tabular()->mutable_features();
    const auto found = std::ranges::find(features, name, &v1::Feature::name);
    if (found == features.end())
      return Invalid("--without", "the world has no ", mdp.has_grid() ? "layer " : "feature ",
                     Quoted(name));
    features.erase(found);
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<World> ReadWorld(const std::filesystem::path& file, const WorldOptions& options,
                                const FileReader& read) {
  World world;
  world.sources.Add("", Place(file));
  IRD_RETURN_IF_ERROR(ReadAnyFormat(file, {options, read, world}));
  if (options.horizon) {
    world.mdp.set_horizon(*options.horizon);
    world.sources.Add("horizon", "--horizon");
  }
  if (options.discount) {
    world.mdp.set_discount(*options.discount);
    world.sources.Add("discount", "--discount");
  }
  if (!options.without.empty()) IRD_RETURN_IF_ERROR(LeaveOut(options.without, world.mdp));
  return world;
}

}  // namespace ird::formats
