// Stands in for libFuzzer in an ordinary build: runs each file of a folder, then seeded mutations.
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <iterator>
#include <random>
#include <set>
#include <vector>

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

namespace {

constexpr int kMutationsPerSample = 30;

std::vector<uint8_t> Mutate(std::vector<uint8_t> bytes, std::mt19937& random) {
  const size_t at = random() % bytes.size();
  const size_t end = at + 1 + random() % std::min<size_t>(bytes.size() - at, 8);
  switch (random() % 4) {
    case 0:
      bytes.resize(at);
      break;
    case 1:
      bytes.erase(bytes.begin() + at, bytes.begin() + end);
      break;
    case 2:
      bytes[at] ^= 1 << random() % 8;
      break;
    default:
      bytes[at] = bytes[random() % bytes.size()];
  }
  return bytes;
}

}  // namespace

int main(int argc, char** argv) {
  std::set<std::filesystem::path> samples;
  if (argc == 2) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(argv[1])) {
      if (entry.is_regular_file()) samples.insert(entry.path());
    }
  }
  if (samples.empty()) {
    std::cerr << "usage: " << argv[0] << " FOLDER_OF_SAMPLES\n";
    return 2;
  }
  for (const std::filesystem::path& path : samples) {
    std::cerr << path << '\n';
    std::ifstream file(path, std::ios::binary);
    const std::vector<uint8_t> sample(std::istreambuf_iterator<char>(file), {});
    LLVMFuzzerTestOneInput(sample.data(), sample.size());
    std::mt19937 random(sample.size());
    for (int i = 0; i < kMutationsPerSample && !sample.empty(); ++i) {
      const std::vector<uint8_t> mutant = Mutate(sample, random);
      LLVMFuzzerTestOneInput(mutant.data(), mutant.size());
    }
  }
}
