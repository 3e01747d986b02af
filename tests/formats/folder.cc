#include "tests/formats/folder.h"

#include <zlib.h>

#include <algorithm>

#include "google/protobuf/text_format.h"

namespace ird::formats {
namespace {

std::string Little(uint32_t value) { return Bytes<uint32_t>({value}); }

std::string Big(uint32_t value) {
  std::string bytes = Little(value);
  std::reverse(bytes.begin(), bytes.end());
  return bytes;
}

std::string Chunk(const std::string& name, const std::string& data) {
  const std::string body = name + data;
  return Big(data.size()) + body +
         Big(crc32(0, reinterpret_cast<const Bytef*>(body.data()), body.size()));
}

}  // namespace

FileReader Folder::reader() const {
  return [this](const std::filesystem::path& file) -> absl::StatusOr<std::string> {
    const auto found = files_.find(file);
    if (found == files_.end()) return Invalid(Place(file), "No such file or directory");
    return found->second;
  };
}

World Folder::Read(const std::string& name, const WorldOptions& options) const {
  const absl::StatusOr<World> world = ReadWorld(name, options, reader());
  EXPECT_TRUE(world.ok()) << world.status();
  return world.value_or(World{});
}

std::string Folder::Refusal(const std::string& name) const {
  const absl::Status status = ReadWorld(name, {}, reader()).status();
  return status.ok() ? "accepted" : std::string(status.message());
}

v1::Mdp WorldOf(const std::string& text) { return Folder{{"w.yaml", text}}.Read("w.yaml").mdp; }

std::string RefusalOf(const std::string& text) {
  return Folder{{"w.yaml", text}}.Refusal("w.yaml");
}

testing::Matcher<const v1::Mdp&> IsMdp(const v1::Mdp& expected) {
  return testing::Property(&v1::Mdp::DebugString, expected.DebugString());
}

testing::Matcher<const v1::Mdp&> IsMdp(const std::string& text) {
  v1::Mdp expected;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &expected));
  return IsMdp(expected);
}

std::string Npy(const std::string& descr, const std::string& shape, const std::string& data,
                bool fortran) {
  const std::string header =
      absl::StrCat("{'descr': '", descr, "', 'fortran_order': ", fortran ? "True" : "False",
                   ", 'shape': ", shape, ", }   \n");
  return "\x93NUMPY" + Bytes<uint16_t>({1, static_cast<uint16_t>(header.size())}) + header + data;
}

std::string Pgm(int width, const std::vector<uint8_t>& pixels) {
  return absl::StrCat("P5\n", width, " ", pixels.size() / width, "\n255\n", Bytes(pixels));
}

std::string Png(int width, int depth, int colour_type, const std::vector<uint8_t>& row,
                const std::map<std::string, std::string>& extra) {
  const std::string raw = '\0' + Bytes(row);
  uLongf size = compressBound(raw.size());
  std::vector<uint8_t> packed(size);
  compress(packed.data(), &size, reinterpret_cast<const Bytef*>(raw.data()), raw.size());
  packed.resize(size);
  const std::string format = {static_cast<char>(depth), static_cast<char>(colour_type), 0, 0, 0};
  std::string png = "\x89PNG\r\n\x1a\n" + Chunk("IHDR", Big(width) + Big(1) + format);
  for (const auto& [name, data] : extra) png += Chunk(name, data);
  return png + Chunk("IDAT", Bytes(packed)) + Chunk("IEND", "");
}

std::string Bmp(int width, const std::vector<uint8_t>& pixels) {
  const int height = static_cast<int>(pixels.size()) / width;
  std::string data;
  for (int y = height - 1; y >= 0; --y) {
    for (int x = 0; x < width; ++x) data.append(3, static_cast<char>(pixels[y * width + x]));
    data.append(width % 4, '\0');
  }
  return "BM" + Little(54 + data.size()) + Little(0) + Little(54) + Little(40) + Little(width) +
         Little(height) + Bytes<uint16_t>({1, 24}) + Little(0) + Little(data.size()) +
         std::string(16, '\0') + data;
}

std::string RosYaml(const std::string& image, const std::map<std::string, std::string>& changes) {
  std::map<std::string, std::string> values = changes;
  values.insert({{"image", image},
                 {"resolution", "1"},
                 {"origin", "[0, 0, 0]"},
                 {"negate", "0"},
                 {"occupied_thresh", "0.65"},
                 {"free_thresh", "0.196"}});
  std::string text;
  for (const auto& [key, value] : values) {
    if (!value.empty()) absl::StrAppend(&text, key, ": ", value, "\n");
  }
  return text;
}

}  // namespace ird::formats
