#include "client/formats/ros_map.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "client/formats/frame.h"

namespace ird::formats {
namespace {

using Mode = Shading::Mode;

// What map savers write for unknown space.
constexpr int kUnknownGrey = 205;

int8_t OccupancyOf(int grey, const Shading& shading) {
  if (shading.mode == Mode::kRaw) {
    return grey <= OccupancyMap::kOccupied ? static_cast<int8_t>(grey) : OccupancyMap::kUnknown;
  }
  const float lightness = static_cast<float>(grey) / 255;
  const float darkness = shading.negate ? lightness : 1 - lightness;
  if (darkness <= shading.free_threshold) return OccupancyMap::kFree;
  if (darkness >= shading.occupied_threshold) return OccupancyMap::kOccupied;
  if (shading.mode == Mode::kTrinary) return OccupancyMap::kUnknown;
  const float range = shading.occupied_threshold - shading.free_threshold;
  return static_cast<int8_t>(std::round((darkness - shading.free_threshold) / range * 100));
}

absl::StatusOr<Mode> ReadMode(Node node) {
  const absl::string_view name = node.As<absl::string_view>().value_or("");
  if (absl::EqualsIgnoreCase(name, "trinary")) return Mode::kTrinary;
  if (absl::EqualsIgnoreCase(name, "scale")) return Mode::kScale;
  if (absl::EqualsIgnoreCase(name, "raw")) return Mode::kRaw;
  return node.Expected("trinary, scale or raw");
}

absl::StatusOr<Shading> ReadShading(const Fields& fields) {
  Shading shading;
  if (const std::optional<Node> mode = fields.Find("mode")) {
    IRD_ASSIGN_OR_RETURN(shading.mode, ReadMode(*mode));
  }
  IRD_ASSIGN_OR_RETURN(shading.negate, fields.Get<bool>("negate"));
  IRD_ASSIGN_OR_RETURN(const double free, fields.Get<double>("free_thresh"));
  IRD_ASSIGN_OR_RETURN(const double occupied, fields.Get<double>("occupied_thresh"));
  if (shading.mode == Mode::kRaw) return shading;
  // Nav2 would take these, and show the robot a map with no walls or no floor.
  if (occupied < 0 || occupied > 1)
    return fields.Find("occupied_thresh")->Expected("a number from 0 to 1");
  if (free < 0 || free > occupied) {
    return fields.Find("free_thresh")->Expected("a number from 0 to occupied_thresh");
  }
  shading.free_threshold = static_cast<float>(free);
  shading.occupied_threshold = static_cast<float>(occupied);
  return shading;
}

absl::StatusOr<GreyImage> ReadImage(const std::filesystem::path& file,
                                    const std::filesystem::path& folder, const FileReader& read) {
  const absl::StatusOr<std::string> bytes = read(file);
  if (bytes.ok()) return DecodeImage(file, *bytes);
  // Map savers write the whole path, which is wrong on the next machine.
  const std::string name = file.filename();
  if (!read(folder / name).ok()) return bytes.status();
  return Reword(bytes.status(), bytes.status().message(),
                "; for the one beside this file, write image: ", Printable(name));
}

absl::StatusOr<v1::MapFrame> ReadOrigin(const Fields& fields, bool keep_yaw,
                                        std::vector<std::string>& notes) {
  IRD_ASSIGN_OR_RETURN(const Node origin, fields.Require("origin"));
  IRD_ASSIGN_OR_RETURN(v1::MapFrame frame,
                       ReadFrame(fields, keep_yaw ? Gaps::kRefused : Gaps::kAllowed));
  if (const double yaw = frame.origin().yaw(); yaw != 0 && !keep_yaw) {
    notes.emplace_back(origin
                           .Error("the yaw of ", yaw,
                                  " is ignored, as Nav2's costmap and AMCL ignore it",
                                  std::isnan(yaw) ? "" : "; --keep-yaw turns the map by it")
                           .message());
    frame.mutable_origin()->set_yaw(0);
  }
  return frame;
}

// Reads `mask` again as a painted one (see Shading::painted), and adds a note if that marks cells
// that Nav2 would not.
void MarkPaint(const GreyImage& image, Shading shading, Node source, OccupancyMap& mask,
               std::vector<std::string>& notes) {
  shading.painted = true;
  const std::vector<int8_t> painted = Occupancy(image, shading);
  int64_t count = 0;
  for (size_t i = 0; i < painted.size(); ++i) {
    count += static_cast<int>(painted[i] > 0 && mask.cells[i] <= 0);
  }
  mask.cells = painted;
  if (count == 0) return;
  notes.emplace_back(source
                         .Error(count,
                                " coloured or translucent pixels mark cells here, and would not in "
                                "Nav2; paint them opaque black")
                         .message());
}

// Calls visit(cell of `from`, cell of `to`) for each cell of `from` whose centre lies in `to`.
template <typename Visit>
void ForEachCentre(const OccupancyMap& from, const OccupancyMap& to, const Visit& visit) {
  const v1::Pose& a = from.frame.origin();
  const v1::Pose& b = to.frame.origin();
  const double scale = from.frame.resolution() / to.frame.resolution();
  const double cos = scale * std::cos(a.yaw() - b.yaw());
  const double sin = scale * std::sin(a.yaw() - b.yaw());
  const double dx = (a.x() - b.x()) / to.frame.resolution();
  const double dy = (a.y() - b.y()) / to.frame.resolution();
  const double corner_x = std::cos(b.yaw()) * dx + std::sin(b.yaw()) * dy;
  const double corner_y = std::cos(b.yaw()) * dy - std::sin(b.yaw()) * dx;
  for (int row = 0; row < from.height; ++row) {
    const double up = from.height - row - 0.5;
    for (int column = 0; column < from.width; ++column) {
      const double x = corner_x + cos * (column + 0.5) - sin * up;
      const double y = corner_y + sin * (column + 0.5) + cos * up;
      if (!(x >= 0 && x < to.width && y >= 0 && y < to.height)) continue;
      visit(row * from.width + column,
            (to.height - 1 - static_cast<int>(y)) * to.width + static_cast<int>(x));
    }
  }
}

}  // namespace

std::vector<int8_t> Occupancy(const GreyImage& image, const Shading& shading) {
  std::array<int8_t, 256> levels;
  for (int grey = 0; grey < 256; ++grey) levels[grey] = OccupancyOf(grey, shading);
  const bool masked = !image.alpha.empty() && shading.mode != Mode::kRaw;
  std::vector<int8_t> cells(image.grey.size());
  for (size_t i = 0; i < cells.size(); ++i) {
    cells[i] = levels[image.grey[i]];
    if (shading.painted && cells[i] <= OccupancyMap::kFree && !image.coloured.empty() &&
        image.coloured[i]) {
      cells[i] = OccupancyMap::kOccupied;
    }
    if (masked && image.alpha[i] < (shading.painted ? 1 : 255)) cells[i] = OccupancyMap::kUnknown;
  }
  return cells;
}

bool IsRosMap(Node root) { return root.Find("image") || root.Find("occupied_thresh"); }

absl::StatusOr<OccupancyMap> ReadRosMap(Node root, const FileReader& read,
                                        const RosOptions& options,
                                        std::vector<std::string>& notes) {
  std::vector<Node> unknown;
  IRD_ASSIGN_OR_RETURN(const Fields fields, Fields::Of(root,
                                                       {"image", "resolution", "origin", "negate",
                                                        "mode", "occupied_thresh", "free_thresh"},
                                                       unknown));
  for (const Node value : unknown) {
    notes.emplace_back(value.Error("ignored, as Nav2 ignores it").message());
  }
  IRD_ASSIGN_OR_RETURN(const Node name, fields.Require("image"));
  IRD_ASSIGN_OR_RETURN(const std::filesystem::path file, name.AsPath());
  IRD_ASSIGN_OR_RETURN(const v1::MapFrame frame, ReadOrigin(fields, options.keep_yaw, notes));
  IRD_ASSIGN_OR_RETURN(const Shading shading, ReadShading(fields));
  const absl::StatusOr<GreyImage> image = ReadImage(file, root.file().parent_path(), read);
  if (!image.ok()) return name.Error(image.status().message());

  OccupancyMap map{image->width, image->height, frame, Occupancy(*image, shading)};
  if (options.painted) MarkPaint(*image, shading, name, map, notes);
  if (options.mask) return map;
  int64_t freed = 0;
  for (size_t i = 0; i < map.cells.size(); ++i) {
    freed +=
        static_cast<int>(image->grey[i] == kUnknownGrey && map.cells[i] == OccupancyMap::kFree);
  }
  if (freed > 0 && !shading.negate) {
    notes.push_back(
        absl::StrCat(fields.Find("free_thresh")->place(), ": ", freed,
                     " cells of grey 205, which map savers write for unknown space, are free "
                     "here as in Nav2; free_thresh: 0.196 would make them unknown"));
  }
  return map;
}

absl::Status WriteRosMap(const std::filesystem::path& file, const OccupancyMap& map) {
  const std::filesystem::path image = std::filesystem::path(file).replace_extension(".pgm");
  constexpr char kHeading[] = "# A mask for Nav2's keep-out filter, written by ird.\n";
  // A slip of the name must not cost the user the map itself.
  for (const std::filesystem::path& old : {file, image}) {
    std::error_code error;
    if (std::filesystem::file_size(old, error) > 0 && !error &&
        !absl::StartsWith(ReadFile(file).value_or(""), kHeading))
      return Invalid(Place(old), "exists, and is not a mask that ird wrote; choose another name");
  }
  std::string pixels = absl::StrCat("P5\n", map.width, " ", map.height, "\n255\n");
  for (const int8_t level : map.cells) pixels += static_cast<char>(255 - (level * 255 + 50) / 100);
  IRD_RETURN_IF_ERROR(WriteFile(image, pixels));
  const v1::Pose& origin = map.frame.origin();
  return WriteFile(
      file, absl::StrFormat("%simage: '%s'\nmode: scale\nresolution: %.15g\norigin: [%.15g, %.15g, "
                            "%.15g]\nnegate: 0\n"
                            "occupied_thresh: 1.0\nfree_thresh: 0.0\n",
                            kHeading, absl::StrReplaceAll(image.filename().native(), {{"'", "''"}}),
                            map.frame.resolution(), origin.x(), origin.y(), origin.yaw()));
}

std::vector<int8_t> Resample(const OccupancyMap& mask, const OccupancyMap& map) {
  std::vector<int8_t> cells(map.cells.size(), OccupancyMap::kUnknown);
  ForEachCentre(map, mask, [&](int cell, int source) { cells[cell] = mask.cells[source]; });
  if (mask.frame.resolution() < map.frame.resolution()) {
    ForEachCentre(mask, map, [&](int source, int cell) {
      cells[cell] = std::max(cells[cell], mask.cells[source]);
    });
  }
  return cells;
}

}  // namespace ird::formats
