// Site files, which join a ROS map with its masks and layers, and ROS maps on their own.

#include <algorithm>

#include "client/formats/feature_list.h"
#include "client/formats/frame.h"
#include "client/formats/readers.h"
#include "client/formats/ros_map.h"
#include "client/formats/site_painter.h"

namespace ird::formats {
namespace {

using Mask = std::vector<int8_t>;

// A mask with no YAML file may be painted over a copy of the map. So a pixel counts only if it is
// coloured, or darker than the map's grey for unknown space (205, a darkness of 0.196).
constexpr Shading kBareMask = {
    .free_threshold = 0.198F, .occupied_threshold = 0.198F, .painted = true};
constexpr Shading kBareLayer = {.mode = Shading::Mode::kScale};

bool IsPartial(int8_t level) {
  return level > OccupancyMap::kFree && level < OccupancyMap::kOccupied;
}

// Prefixes an error from another file with the place of `source`, the node that names that file.
template <typename T>
absl::StatusOr<T> From(Node source, absl::StatusOr<T> result) {
  if (!result.ok()) return source.Error(result.status().message());
  return result;
}

absl::StatusOr<OccupancyMap> ParseMap(const std::filesystem::path& file, absl::string_view bytes,
                                      const Reading& reading, RosOptions options) {
  if (IsImage(bytes)) return Invalid(Place(file), "this is an image; name the ROS map's YAML file");
  IRD_ASSIGN_OR_RETURN(const Document document, ParseDocument(file, bytes));
  options.keep_yaw = reading.options.keep_yaw;
  return ReadRosMap(Node(document), reading.read, options, reading.world.notes);
}

class SiteReader {
 public:
  SiteReader(const OccupancyMap& map, std::string floor, bool allow_unknown, const Reading& reading)
      : map_(map), reading_(reading), painter_(map, std::move(floor), allow_unknown) {}

  absl::Status AddTerrains(Node terrains) {
    if (!terrains.is_mapping()) return terrains.Expected("names, each with its mask");
    for (const Node terrain : terrains) {
      for (const Node source : terrain.OneOrMany()) {
        IRD_ASSIGN_OR_RETURN(const Mask mask, ReadMask(source, kBareMask));
        IRD_RETURN_IF_ERROR(Report(source, painter_.Paint(std::string(terrain.key()), mask)));
      }
    }
    return absl::OkStatus();
  }

  absl::Status AddKeepOut(Node masks) {
    partly_kept_out_.resize(map_.cells.size());
    for (const Node source : masks.OneOrMany()) {
      IRD_ASSIGN_OR_RETURN(const Mask mask, ReadMask(source, kBareMask));
      IRD_RETURN_IF_ERROR(Report(source, painter_.KeepOut(mask)));
      for (size_t i = 0; i < mask.size(); ++i)
        partly_kept_out_[i] = std::max(partly_kept_out_[i], mask[i]);
    }
    return absl::OkStatus();
  }

  absl::Status AddOneWays(Node ways) {
    if (!ways.is_mapping()) return ways.Expected("directions, each with its mask");
    for (const Node way : ways) {
      IRD_ASSIGN_OR_RETURN(const double heading, ReadHeading(way.KeyNode()));
      for (const Node source : way.OneOrMany()) {
        IRD_ASSIGN_OR_RETURN(const Mask mask, ReadMask(source, kBareMask));
        IRD_RETURN_IF_ERROR(Report(source, painter_.OneWay(heading, mask)));
      }
    }
    return absl::OkStatus();
  }

  absl::Status Finish(Node root, const std::optional<Node>& layers) {
    *reading_.world.mdp.mutable_grid() = painter_.Finish();
    FeatureList list = FeatureList::Layers(reading_);
    IRD_RETURN_IF_ERROR(AddPartialLevels("occupancy", map_.cells, root, list));
    IRD_RETURN_IF_ERROR(AddPartialLevels("keep_out_level", partly_kept_out_, root, list));
    if (!layers) return absl::OkStatus();
    if (!layers->is_mapping()) return layers->Expected("names, each with its file");
    for (const Node source : *layers) {
      IRD_ASSIGN_OR_RETURN(const Array array, ReadLayer(source));
      IRD_RETURN_IF_ERROR(list.Add(source.key(), array, source));
    }
    return absl::OkStatus();
  }

 private:
  // A ROS map in any frame, or a bare image of the map's size.
  absl::StatusOr<Mask> ReadMaskFile(const std::filesystem::path& file, const Shading& bare) const {
    IRD_ASSIGN_OR_RETURN(const std::string bytes, reading_.read(file));
    if (!IsImage(bytes)) {
      IRD_ASSIGN_OR_RETURN(
          const OccupancyMap mask,
          ParseMap(file, bytes, reading_, {.painted = bare.painted, .mask = true}));
      return Resample(mask, map_);
    }
    IRD_ASSIGN_OR_RETURN(const GreyImage image, DecodeImage(file, bytes));
    if (image.width != map_.width || image.height != map_.height) {
      return Invalid(Place(file), "the image is ", image.width, " x ", image.height,
                     " and the map ", map_.width, " x ", map_.height,
                     "; a mask of another size needs a YAML file with its origin and resolution");
    }
    return Occupancy(image, bare);
  }

  absl::StatusOr<Mask> ReadMask(Node source, const Shading& bare) const {
    IRD_ASSIGN_OR_RETURN(const std::filesystem::path file, source.AsPath());
    return From(source, ReadMaskFile(file, bare));
  }

  absl::StatusOr<Array> ReadLayer(Node source) const {
    const std::filesystem::path file = source.AsPath().value_or("");
    if (source.is_list() || HasExtension(file, ".npy") || HasExtension(file, ".csv")) {
      return ReadArray(source, reading_.read, Gaps::kAllowed);
    }
    IRD_ASSIGN_OR_RETURN(const Mask mask, ReadMask(source, kBareLayer));
    Array array{{map_.height, map_.width}};
    array.values.reserve(mask.size());
    for (const int8_t level : mask) array.values.push_back(std::max<int>(level, 0) / 100.0);
    return array;
  }

  absl::Status Report(Node source, absl::StatusOr<int64_t> marked) const {
    IRD_ASSIGN_OR_RETURN(const int64_t count, From(source, std::move(marked)));
    if (count == 0) {
      reading_.world.notes.emplace_back(
          source.Error("this mask marks no open cell of the map").message());
    }
    return absl::OkStatus();
  }

  // Adds the levels from 1 to 99 as a layer called `name`. Nav2 lets a robot cross such cells at a
  // cost; here they are unfamiliar until that layer has a price.
  absl::Status AddPartialLevels(absl::string_view name, const Mask& levels, Node source,
                                FeatureList& list) const {
    const int64_t count = std::count_if(levels.begin(), levels.end(), IsPartial);
    if (count == 0) return absl::OkStatus();
    reading_.world.notes.push_back(
        absl::StrCat(Place(source.file()), ": ", count,
                     " cells lie between 0 and 100; they are open, with the feature ", name,
                     " from 0.01 to 0.99"));
    Array array{{map_.height, map_.width}};
    array.values.reserve(levels.size());
    for (const int8_t level : levels) array.values.push_back(IsPartial(level) ? level / 100.0 : 0);
    return list.Add(name, array, source);
  }

  const OccupancyMap& map_;
  const Reading& reading_;
  SitePainter painter_;
  Mask partly_kept_out_;
};

absl::StatusOr<OccupancyMap> ReadMapFile(const std::filesystem::path& file,
                                         const Reading& reading) {
  IRD_ASSIGN_OR_RETURN(const std::string bytes, reading.read(file));
  return ParseMap(file, bytes, reading, {});
}

}  // namespace

absl::Status ReadSite(Node node, const Reading& reading) {
  IRD_ASSIGN_OR_RETURN(const Fields fields,
                       Fields::Of(node, {"map", "floor", "allow_unknown", "keep_out", "terrains",
                                         "layers", "one_way"}));
  IRD_ASSIGN_OR_RETURN(const absl::string_view floor,
                       fields.Get<absl::string_view>("floor", "free"));
  IRD_ASSIGN_OR_RETURN(const bool allow_unknown, fields.Get("allow_unknown", false));
  IRD_ASSIGN_OR_RETURN(const Node name, fields.Require("map"));
  IRD_ASSIGN_OR_RETURN(const std::filesystem::path file, name.AsPath());
  IRD_ASSIGN_OR_RETURN(const OccupancyMap map, From(name, ReadMapFile(file, reading)));

  SiteReader site(map, std::string(floor), allow_unknown || reading.options.allow_unknown, reading);
  if (const std::optional<Node> terrains = fields.Find("terrains")) {
    if (const std::optional<Node> clash = terrains->Find(floor))
      return clash->Error("this is the floor's name");
    IRD_RETURN_IF_ERROR(site.AddTerrains(*terrains));
    reading.world.sources.Add("grid.terrains", terrains->place());
  }
  if (const std::optional<Node> masks = fields.Find("keep_out"))
    IRD_RETURN_IF_ERROR(site.AddKeepOut(*masks));
  if (const std::optional<Node> ways = fields.Find("one_way"))
    IRD_RETURN_IF_ERROR(site.AddOneWays(*ways));
  return site.Finish(node, fields.Find("layers"));
}

absl::Status ReadRosWorld(Node root, const Reading& reading) {
  IRD_ASSIGN_OR_RETURN(
      const OccupancyMap map,
      ReadRosMap(root, reading.read, {.keep_yaw = reading.options.keep_yaw}, reading.world.notes));
  return SiteReader(map, "free", reading.options.allow_unknown, reading).Finish(root, std::nullopt);
}

}  // namespace ird::formats
