// Seeded random numbers.
#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "absl/strings/string_view.h"

namespace ird {

// One stream per (seed, purpose, index), so that neither threads nor other draws change a result.
class Random {
 public:
  Random(int64_t seed, absl::string_view purpose, int index = 0) {
    std::vector<uint32_t> words = {static_cast<uint32_t>(seed), static_cast<uint32_t>(seed >> 32),
                                   static_cast<uint32_t>(index)};
    for (const char letter : purpose) words.push_back(static_cast<unsigned char>(letter));
    std::seed_seq sequence(words.begin(), words.end());
    engine_.seed(sequence);
  }

  double Uniform() { return std::uniform_real_distribution<double>()(engine_); }
  double Normal() { return normal_(engine_); }
  int Below(int count) { return std::uniform_int_distribution<int>(0, count - 1)(engine_); }

 private:
  std::mt19937_64 engine_;
  std::normal_distribution<double> normal_;
};

}  // namespace ird
