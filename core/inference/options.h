// The options and results of inference. Refusals name fields as the API's Posterior message does.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/compute/matrix.h"
#include "core/mdp/features.h"

namespace ird {

inline constexpr int kDefaultSampleCount = 1000;
inline constexpr int kMaxSampleCount = 1'000'000;
inline constexpr int kMaxInferredFeatures = 1000;
inline constexpr int kMaxRivals = 10'000;  // Alternative proxies, or those rejected in one choice.
inline constexpr int64_t kMaxSampleValues = 4'000'000;  // Samples asked for times features.

enum class Normalizer { kMaxEnt, kSample };

enum class PriorKind { kWritten, kZeroMean };

struct InferenceOptions {
  Normalizer normalizer = Normalizer::kMaxEnt;
  std::optional<double> beta;
  PriorKind prior_kind = PriorKind::kWritten;
  NamedValues prior_mean;
  NamedValues prior_stddev;
  std::vector<NamedValues> alternative_proxies;
  int sample_count = kDefaultSampleCount;
  int64_t seed = 0;

  bool has_default_prior() const {
    return prior_kind == PriorKind::kWritten && prior_stddev.empty();
  }
  double beta_or_default() const {
    return beta.value_or(normalizer == Normalizer::kMaxEnt ? 30 : 1);
  }
};

struct Diagnostics {
  double max_r_hat = 0;
  double min_effective_sample_size = 0;
  double min_tail_effective_sample_size = 0;
  int divergences = 0;
  int64_t gradient_count = 0;
};

struct Progress {
  enum class Phase { kFindingMode, kWarmingUp, kSampling };

  Phase phase = Phase::kFindingMode;
  double fraction = 0;
  std::optional<Diagnostics> diagnostics;
};

// Called on the thread that started the inference.
using ProgressCallback = std::function<void(const Progress&)>;

// In the agent's units, as the API gives and takes them.
struct RewardSamples {
  std::vector<std::string> names;
  Matrix weights;       // Sample by feature, chain after chain.
  int chain_count = 0;  // 0 for imported samples.
};

}  // namespace ird
