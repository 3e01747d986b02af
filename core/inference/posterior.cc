#include "core/inference/posterior.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/status.h"
#include "core/mdp/checks.h"
#include "core/mdp/soft_sweep.h"

namespace ird {
namespace {

absl::Status CheckSamples(const RewardSamples& samples, const Observations& observations) {
  constexpr absl::string_view kNames = "samples.feature_names";
  const std::vector<std::string>& names = samples.names;
  if (names.empty() || names.size() > kMaxInferredFeatures) {
    return Invalid(kNames, "there are ", names.size(), " names, but there must be from 1 to ",
                   kMaxInferredFeatures);
  }
  const std::vector<int> firsts = Positions(names, names);
  for (int f = 0; f < std::ssize(names); ++f) {
    const std::string field = absl::StrCat(kNames, "[", f, "]");
    IRD_RETURN_IF_ERROR(CheckFeatureName(names[f], field));
    if (firsts[f] != f) return Invalid(field, "\"", names[f], "\" is given twice");
  }
  const std::vector<std::string> needed = FeatureNames(observations);
  const std::vector<int> positions = Positions(needed, names);
  if (const auto missing = std::ranges::find(positions, -1); missing != positions.end()) {
    return Invalid(kNames, "\"", needed[missing - positions.begin()],
                   "\" is missing, and every feature of the proxies' MDPs needs a weight");
  }
  if (samples.weights.rows() == 0 || samples.weights.cols() != std::ssize(names)) {
    return Invalid("samples.weights",
                   "there must be at least one sample, with a weight for each of ", names.size(),
                   " features");
  }
  const Matrix& written = samples.written_covariance;
  if (written.size() > 0 && (written.rows() != std::ssize(names) ||
                             written.cols() != written.rows() || !written.allFinite())) {
    return Invalid("samples.written_covariance", "it is not a square of finite numbers by feature");
  }
  return CheckNumbers(absl::MakeConstSpan(samples.weights.data(), samples.weights.size()),
                      "samples.weights");
}

double FamiliarLimit(const Training& training, const Matrix& covariance) {
  const Matrix differences = training.seen.rowwise() - training.best.transpose();
  return 2 * std::sqrt(std::max(QuadraticForms(differences, covariance).maxCoeff(), 0.0));
}

// Per unit of length, with the actions averaged.
Vector InitialFeatures(const Mdp& mdp) {
  Vector lengths = Vector::Zero(mdp.features().kind_count());
  for (const auto& [state, chance] : mdp.initial()) {
    for (int action = 0; action < mdp.action_count(); ++action) {
      lengths[mdp.features().kind(state, action)] += chance * mdp.lengths()[action];
    }
  }
  return mdp.features().rows().transpose() * lengths / lengths.sum();
}

// The weights along which the samples move freely, with every state's reward in step. They cover
// the terrain of the choices too, unless that has no such direction.
Vector Wander(const Training& training, const Observations& observations,
              const std::vector<std::string>& names) {
  Matrix rows = training.seen;
  Vector in_training = ConstantWeights(rows, Vector::Ones(rows.rows()));
  for (const auto& observation : observations) {
    if (observation->is_written()) continue;
    const Eigen::Index count = observation->seen.rows() - (observation->site ? 1 : 0);
    rows.conservativeResize(rows.rows() + count, Eigen::NoChange);
    rows.bottomRows(count) = Widen(observation->seen.topRows(count),
                                   Positions(observation->names(), names), rows.cols());
  }
  if (rows.rows() == training.seen.rows()) return in_training;
  Vector everywhere = ConstantWeights(rows, Vector::Ones(rows.rows()));
  return everywhere.isZero(0) ? in_training : everywhere;
}

}  // namespace

absl::StatusOr<std::shared_ptr<const Posterior>> Posterior::Create(Observations observations,
                                                                   const InferenceOptions& options,
                                                                   RewardSamples samples) {
  IRD_RETURN_IF_ERROR(CheckSamples(samples, observations));
  std::shared_ptr<Posterior> posterior(new Posterior());
  posterior->covariance_ = Covariance(samples.weights);
  posterior->training_ = SurveyTraining(observations, samples.names);
  if (posterior->training_) {
    posterior->familiar_limit_ = FamiliarLimit(*posterior->training_, posterior->covariance_);
    if (samples.written_covariance.size() > 0) {
      posterior->written_familiar_limit_ =
          FamiliarLimit(*posterior->training_, samples.written_covariance);
    }
  }
  posterior->observations_ = std::move(observations);
  posterior->samples_ = std::move(samples);
  posterior->seed_ = options.seed;
  return posterior;
}

int64_t Posterior::bytes() const {
  return sizeof(double) * (samples_.weights.size() + samples_.weights.rows() +
                           3 * covariance_.size() + (training_ ? training_->seen.size() : 0));
}

absl::StatusOr<Vector> Posterior::Offsets(Baseline baseline, const Context& context) const {
  if (baseline == Baseline::kNone) return Vector::Zero(samples_.weights.rows()).eval();
  if (!training_) {
    return absl::FailedPreconditionError(
        "the posterior rests on no written proxy, so it has no baseline: add one, or set "
        "risk.baseline to BASELINE_NONE");
  }
  if (baseline == Baseline::kLogPartition) return LogPartitionOffsets(context);
  const Observations written = Written(observations_);
  Vector features = Vector::Zero(samples_.names.size());
  for (const auto& observation : written) {
    features(Positions(observation->names(), samples_.names)) +=
        baseline == Baseline::kInitialState ? InitialFeatures(*observation->training)
                                            : observation->totals / observation->length;
  }
  return (samples_.weights * (features / written.size())).eval();
}

absl::StatusOr<Vector> Posterior::LogPartitionOffsets(const Context& context) const {
  {
    const absl::MutexLock lock(&mutex_);
    if (log_partition_offsets_.size() > 0) return log_partition_offsets_;
  }
  // Not under the lock, so that no caller waits past its own deadline for another's work.
  const Observations written = Written(observations_);
  Vector offsets = Vector::Zero(samples_.weights.rows());
  for (const auto& observation : written) {
    const SoftSweep sweep(*observation->training, observation->training->features());
    const Matrix weights =
        samples_.weights(Eigen::all, Positions(observation->names(), samples_.names));
    IRD_ASSIGN_OR_RETURN(const SoftSweep::Agents agents, sweep.RunAll(weights, context));
    offsets += agents.log_partition / (observation->length * written.size());
  }
  const absl::MutexLock lock(&mutex_);
  return log_partition_offsets_ = offsets;
}

std::vector<WeightSummary> Posterior::Summarize() const {
  Matrix weights = samples_.weights / rationality();
  std::vector<WeightSummary> summaries(samples_.names.size());
  if (training_) {
    const Vector excess = (weights * training_->best).array() - training_->best_reward;
    weights -= excess * Wander(*training_, observations_, samples_.names).transpose();
    const std::shared_ptr<const Observation> first = Written(observations_)[0];
    const std::vector<int> positions = Positions(first->names(), samples_.names);
    for (size_t f = 0; first->weights && f < positions.size(); ++f) {
      summaries[positions[f]].written = (*first->weights)[f];
    }
  }
  for (size_t f = 0; f < summaries.size(); ++f) {
    summaries[f].feature = samples_.names[f];
    summaries[f].spread = SpreadOf(weights.col(f));
    summaries[f].seen = training_ && training_->magnitudes[f] > 0;
  }
  return summaries;
}

}  // namespace ird
