// Files held in memory, and the bytes of the binary formats written without the libraries that read
// them.
#pragma once

#include <gmock/gmock.h>

#include <map>
#include <string>
#include <vector>

#include "client/formats/world.h"

namespace ird::formats {

class Folder {
 public:
  Folder(std::initializer_list<std::pair<const std::string, std::string>> files = {})
      : files_(files) {}  // NOLINT(google-explicit-constructor)

  std::string& operator[](const std::string& name) { return files_[name]; }
  FileReader reader() const;

  // Fails the test if the file is refused.
  World Read(const std::string& name, const WorldOptions& options = {}) const;
  // The message, or "accepted".
  std::string Refusal(const std::string& name) const;

 private:
  std::map<std::string, std::string> files_;
};

// Of a lone file named w.yaml.
v1::Mdp WorldOf(const std::string& text);
std::string RefusalOf(const std::string& text);

// Compares an Mdp with another, or with one in protobuf's text format.
testing::Matcher<const v1::Mdp&> IsMdp(const v1::Mdp& expected);
testing::Matcher<const v1::Mdp&> IsMdp(const std::string& text);

template <typename T>
std::string Bytes(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

std::string Npy(const std::string& descr, const std::string& shape, const std::string& data,
                bool fortran = false);
std::string Pgm(int width, const std::vector<uint8_t>& pixels);
// One row. `extra` holds chunks such as a palette, by name.
std::string Png(int width, int depth, int colour_type, const std::vector<uint8_t>& row,
                const std::map<std::string, std::string>& extra = {});
// 24 bits a pixel, all grey, given from the top row down.
std::string Bmp(int width, const std::vector<uint8_t>& pixels);

// A ROS map's YAML file with the usual values, but for `changes`. An empty value leaves the key
// out.
std::string RosYaml(const std::string& image,
                    const std::map<std::string, std::string>& changes = {});

}  // namespace ird::formats
