#include "core/inference/posterior.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/status.h"
#include "core/inference/infer.h"
#include "core/mdp/checks.h"
#include "core/mdp/soft_sweep.h"

namespace ird {
namespace {

// The expected features of the first step, per unit of length, with the actions averaged.
Vector InitialFeatures(const Mdp& mdp) {
  Vector lengths = Vector::Zero(mdp.features().kind_count());
  for (const auto& [state, chance] : mdp.initial()) {
    for (int action = 0; action < mdp.action_count(); ++action) {
      lengths[mdp.features().kind(state, action)] += chance * mdp.length(state, action);
    }
  }
  return mdp.features().rows().transpose() * lengths / lengths.sum();
}

Observations Written(Observations observations) {
  std::erase_if(observations, [](const auto& one) { return one->written() == nullptr; });
  return observations;
}

}  // namespace

absl::StatusOr<std::shared_ptr<const Posterior>> Posterior::Create(Evidence evidence,
                                                                   const InferenceOptions& options,
                                                                   const Matrix& samples,
                                                                   const Context& context) {
  IRD_RETURN_IF_ERROR(
      CheckNumbers(absl::MakeConstSpan(samples.data(), samples.size()), "samples.weights"));
  IRD_RETURN_IF_ERROR(context.MakeRoom(2 * sizeof(double) * samples.size()));
  std::shared_ptr<Posterior> posterior(new Posterior());
  Matrix& spread = posterior->spread_before_picks_;
  if (evidence.training && std::ranges::any_of(evidence.observations, &Observation::pick)) {
    IRD_ASSIGN_OR_RETURN(spread, SpreadBeforePicks(evidence, options, context));
  }
  posterior->evidence_ = std::move(evidence);
  posterior->seed_ = options.seed;
  posterior->weights_ = samples / posterior->rationality();
  posterior->constants_ = Vector::Zero(samples.rows());
  spread /= posterior->rationality();
  if (posterior->has_free_constant()) {
    const Training& training = *posterior->training();
    posterior->constants_ = posterior->weights_ * training.best;
    posterior->weights_ -= posterior->constants_ * training.constant.transpose();
    if (spread.size() > 0)
      spread -= training.constant * (training.best.transpose() * spread).eval();
  }
  return posterior;
}

double Posterior::unseen_deviation() const {
  return kUnseenWidening * training()->sigma / rationality();
}

NamedValues Posterior::WrittenPrices() const {
  NamedValues prices;
  for (int f = 0; f < std::ssize(names()); ++f) {
    const std::optional<double>& written = training()->written[f];
    if (!written) continue;
    const double shift = training()->best_reward * training()->constant[f];
    // Make the goal's own price exactly 0, in spite of rounding.
    prices[names()[f]] = std::abs(*written - shift) < 1e-9 * std::abs(shift) ? 0 : *written - shift;
  }
  return prices;
}

absl::StatusOr<Vector> Posterior::Offsets(Baseline baseline, const Context& context) const {
  if (baseline == Baseline::kNone) return Vector(-constants_);
  if (baseline == Baseline::kAsWritten) {
    return Vector(Vector::Constant(weights_.rows(), written_zero()));
  }
  if (!training()) {
    if (baseline == Baseline::kBestState) return Vector(Vector::Zero(weights_.rows()));
    return absl::FailedPreconditionError(
        "the posterior rests on no written proxy, so it has no baseline: add one, or set "
        "risk.baseline to BASELINE_NONE");
  }
  if (baseline == Baseline::kTrainingFeaturesAsWritten) {
    IRD_ASSIGN_OR_RETURN(const Vector offsets, Offsets(Baseline::kTrainingFeatures, context));
    IRD_ASSIGN_OR_RETURN(const Vector level, Offsets(Baseline::kAsWritten, context));
    return Vector((offsets + level).array() - offsets.mean());
  }
  // Price lists have no agent, and are measured from the goal.
  const Observations written = Written(evidence_.observations);
  if (baseline == Baseline::kBestState || written.empty())
    return Vector(weights_ * training()->best);
  if (baseline == Baseline::kLogPartition) return LogPartitionOffsets(context);
  Vector features = Vector::Zero(weights_.cols());
  for (const auto& observation : written) {
    const WrittenReward& agent = *observation->written();
    features(Positions(observation->names(), names())) += baseline == Baseline::kInitialState
                                                              ? InitialFeatures(agent.training)
                                                              : agent.totals / agent.length;
  }
  return (weights_ * (features / written.size())).eval();
}

absl::StatusOr<Vector> Posterior::LogPartitionOffsets(const Context& context) const {
  {
    const absl::MutexLock lock(&mutex_);
    if (log_partition_offsets_.size() > 0) return log_partition_offsets_;
  }
  // Computed outside the lock, so that no caller waits past its deadline for another's work.
  const Observations written = Written(evidence_.observations);
  const Matrix as_drawn =
      rationality() * (weights_ + constants_ * training()->constant.transpose());
  Vector offsets = -constants_;
  for (const auto& observation : written) {
    const WrittenReward& agent = *observation->written();
    IRD_ASSIGN_OR_RETURN(const SoftSweep sweep,
                         SoftSweep::Create(agent.training, agent.training.features(), context));
    IRD_ASSIGN_OR_RETURN(
        const SoftSweep::Agents agents,
        sweep.RunAll(as_drawn(kAll, Positions(observation->names(), names())), context));
    offsets += agents.log_partition / (rationality() * agent.length * written.size());
  }
  const absl::MutexLock lock(&mutex_);
  return log_partition_offsets_ = offsets;
}

std::vector<WeightSummary> Posterior::Summarize() const {
  std::vector<WeightSummary> summaries;
  for (int f = 0; f < std::ssize(names()); ++f) {
    const double shift =
        has_free_constant() ? training()->best_reward * training()->constant[f] : 0;
    summaries.push_back({.feature = names()[f],
                         .spread = SpreadOf(weights_.col(f).array() + shift),
                         .written = training() ? training()->written[f] : std::nullopt,
                         .seen = training() && training()->magnitudes[f] > 0});
  }
  return summaries;
}

}  // namespace ird
