// Samples of the true reward, in the designer's units and with their free constant fixed.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "core/compute/context.h"
#include "core/compute/statistics.h"
#include "core/inference/options.h"
#include "core/inference/training.h"

namespace ird {

// What each sample's reward is measured against before samples are compared.
enum class Baseline {
  kTrainingFeatures,
  kInitialState,
  kLogPartition,
  kNone,
  // kTrainingFeatures, shifted so that the mean reward is at its written level. Where actions
  // differ in length, that level decides which are worth taking.
  kTrainingFeaturesAsWritten,
  kBestState,  // For routes: the best training state's reward is 0.
  kAsWritten,  // For targets: with a free constant, the best state's reward is as written.
};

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
  // `samples` come from Infer, from a store or from the caller, and have the evidence's names.
  static absl::StatusOr<std::shared_ptr<const Posterior>> Create(Evidence evidence,
                                                                 const InferenceOptions& options,
                                                                 const Matrix& samples,
                                                                 const Context& context);

  const Evidence& evidence() const { return evidence_; }
  const std::vector<std::string>& names() const { return evidence_.names; }
  const std::optional<Training>& training() const { return evidence_.training; }
  int64_t seed() const { return seed_; }

  // Sample by feature. Where the constant is free, each gives the best training state 0.
  const Matrix& weights() const { return weights_; }
  // By sample: the multiple of Training::constant that was subtracted to give weights().
  const Vector& constants() const { return constants_; }
  // A square root of the weights' covariance without the picks. Empty unless there are both picks
  // and training.
  const Matrix& spread_before_picks() const { return spread_before_picks_; }

  // The prior's deviation for the reward of a whole cell of unseen ground. Needs training().
  double unseen_deviation() const;
  // What the designer wrote for each feature that has a weight, measured from the goal's reward.
  // Needs training().
  NamedValues WrittenPrices() const;

  // The reward, under weights(), that the designer would write as 0.
  double written_zero() const { return has_free_constant() ? -training()->best_reward : 0; }

  // The log odds by which a designer picks one behaviour over another, per unit of return.
  double pick_sharpness() const { return rationality(); }

  // Converts a return from the designer's units to those of stored and exported samples.
  double InSamplesUnits(double value) const { return rationality() * value; }

  // The baseline of each sample, per unit of length. Without training(), only kNone, kAsWritten and
  // kBestState succeed.
  absl::StatusOr<Vector> Offsets(Baseline baseline, const Context& context) const;

  std::vector<WeightSummary> Summarize() const;

 private:
  Posterior() = default;

  double rationality() const { return training() ? training()->rationality : 1; }
  bool has_free_constant() const { return training() && training()->constant_is_free; }
  absl::StatusOr<Vector> LogPartitionOffsets(const Context& context) const;

  Evidence evidence_;
  Matrix weights_;
  Vector constants_;
  Matrix spread_before_picks_;
  int64_t seed_ = 0;
  mutable absl::Mutex mutex_;
  // Cached, since it takes a sweep per sample.
  mutable Vector log_partition_offsets_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace ird
