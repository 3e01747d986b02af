// Samples of the true reward, with what planning needs to know of the training behind them.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "core/compute/context.h"
#include "core/compute/statistics.h"
#include "core/inference/observation.h"
#include "core/inference/options.h"
#include "core/inference/training.h"

namespace ird {

// What each sample's reward is measured against before samples are compared.
enum class Baseline { kTrainingFeatures, kInitialState, kLogPartition, kNone };

struct WeightSummary {
  std::string feature;
  Spread spread;
  std::optional<double> written;
  bool seen = false;
};

// Immutable, and safe to share between threads. Everything in it follows from the arguments of
// Create, so those are all that a store keeps.
class Posterior {
 public:
  // `samples` come from Infer, from a store or from the caller.
  static absl::StatusOr<std::shared_ptr<const Posterior>> Create(Observations observations,
                                                                 const InferenceOptions& options,
                                                                 RewardSamples samples);

  const Observations& observations() const { return observations_; }
  const RewardSamples& samples() const { return samples_; }
  const Matrix& covariance() const { return covariance_; }
  int64_t seed() const { return seed_; }
  // In the order of samples().names. None without a written proxy.
  const std::optional<Training>& training() const { return training_; }
  // Weights are in the agent's units. Dividing by this gives the first written proxy's.
  double rationality() const { return training_ ? training_->rationality : 1; }
  // Twice the largest deviation of w·(φ - φ*) among training states: under all the observations,
  // and under the written proxies alone where there are choices too.
  double familiar_limit() const { return familiar_limit_; }
  double written_familiar_limit() const { return written_familiar_limit_; }
  int64_t bytes() const;

  // Per sample and unit of length. Only kNone is to be had without a written proxy.
  absl::StatusOr<Vector> Offsets(Baseline baseline, const Context& context) const;

  std::vector<WeightSummary> Summarize() const;

 private:
  Posterior() = default;

  absl::StatusOr<Vector> LogPartitionOffsets(const Context& context) const;

  Observations observations_;
  RewardSamples samples_;
  Matrix covariance_;
  std::optional<Training> training_;
  double familiar_limit_ = 0;
  double written_familiar_limit_ = 0;
  int64_t seed_ = 0;
  mutable absl::Mutex mutex_;
  mutable Vector log_partition_offsets_ ABSL_GUARDED_BY(mutex_);  // A sweep per sample, so kept.
};

}  // namespace ird
