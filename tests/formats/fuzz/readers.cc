// Feeds the readers a folder of files that exists only in the input: each starts with a line
// "=== NAME". The first is read, as a world unless it is named weights, samples or table.

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "client/formats/policy.h"
#include "client/formats/rewards.h"
#include "client/formats/world.h"

namespace ird::formats {
namespace {

using File = std::pair<absl::string_view, absl::string_view>;

void Require(bool holds, absl::string_view promise) {
  if (holds) return;
  std::cerr << "broken: " << promise << '\n';
  std::abort();
}

void CheckText(absl::string_view text) {
  Require(std::none_of(text.begin(), text.end(), absl::ascii_iscntrl),
          "messages are safe to print");
}

absl::Status CheckWorld(const absl::StatusOr<World>& world) {
  if (!world.ok()) return world.status();
  for (const std::string& note : world->notes) CheckText(note);
  const v1::Grid& grid = world->mdp.grid();
  Require(world->mdp.has_tabular() || grid.rows_size() > 0, "a world is a table or has rows");
  for (const std::string& row : grid.rows())
    Require(row.size() == grid.rows(0).size(), "rows are equally long");
  for (const v1::Feature& layer : grid.layers()) {
    Require(layer.values_size() == grid.rows_size() * std::ssize(grid.rows(0)),
            "a layer has a value for each cell");
  }
  return absl::OkStatus();
}

absl::Status ReadFirst(const std::vector<File>& files) {
  const FileReader read =
      [&files](const std::filesystem::path& path) -> absl::StatusOr<std::string> {
    for (const auto& [name, bytes] : files) {
      if (name == path.native()) return std::string(bytes);
    }
    return Invalid(Place(path), "No such file");
  };
  const std::string name(files.front().first);
  if (absl::StartsWith(name, "samples")) return ReadSamples(name, read).status();
  if (absl::StartsWith(name, "policy")) return ReadPolicy(name, 3000, 2, read).status();
  if (absl::StartsWith(name, "table")) return ReadRewardTable(name, read).status();
  if (absl::StartsWith(name, "weights")) {
    CheckText(ReadWeights(name, read).status().message());
    return ReadWeightsList(name, read).status();
  }
  return CheckWorld(ReadWorld(name, {}, read));
}

}  // namespace
}  // namespace ird::formats

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const absl::string_view input(reinterpret_cast<const char*>(data), size);
  std::vector<ird::formats::File> files;
  for (const absl::string_view part : absl::StrSplit(input, "=== ", absl::SkipEmpty())) {
    files.push_back(absl::StrSplit(part, absl::MaxSplits('\n', 1)));
  }
  if (!files.empty()) ird::formats::CheckText(ird::formats::ReadFirst(files).message());
  return 0;
}
