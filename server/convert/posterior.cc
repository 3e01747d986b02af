#include "server/convert/posterior.h"

#include "base/status.h"
#include "core/mdp/checks.h"
#include "server/convert/reward.h"

namespace ird::server {
namespace {

using Doubles = google::protobuf::RepeatedField<double>;

Matrix ToMatrix(const Doubles& values, int columns) {
  return Eigen::Map<const Matrix>(values.data(), values.size() / columns, columns);
}

void WriteMatrix(const Matrix& matrix, Doubles& values) {
  values.Assign(matrix.data(), matrix.data() + matrix.size());
}

v1::InferenceProgress::Phase PhaseMessage(Progress::Phase phase) {
  switch (phase) {
    case Progress::Phase::kFindingMode:
      return v1::InferenceProgress::PHASE_FINDING_MODE;
    case Progress::Phase::kWarmingUp:
      return v1::InferenceProgress::PHASE_WARMING_UP;
    case Progress::Phase::kSampling:
      break;
  }
  return v1::InferenceProgress::PHASE_SAMPLING;
}

}  // namespace

absl::StatusOr<InferenceOptions> ToOptions(const v1::InferenceOptions& message) {
  if (!v1::Normalizer_IsValid(message.normalizer())) {
    return Invalid("options.normalizer", message.normalizer(), " is not a Normalizer");
  }
  if (!v1::Prior::Kind_IsValid(message.prior().kind())) {
    return Invalid("options.prior.kind", message.prior().kind(), " is not a kind of prior");
  }
  InferenceOptions options = {.prior_mean = ToNamedValues(message.prior().mean()),
                              .prior_stddev = ToNamedValues(message.prior().stddev()),
                              .alternative_proxies = ToWeightLists(message.alternative_proxies()),
                              .seed = message.seed()};
  if (message.normalizer() == v1::NORMALIZER_SAMPLE) options.normalizer = Normalizer::kSample;
  if (message.prior().kind() == v1::Prior::KIND_ZERO_MEAN)
    options.prior_kind = PriorKind::kZeroMean;
  if (message.has_beta()) options.beta = message.beta();
  if (message.sample_count() != 0) options.sample_count = message.sample_count();
  IRD_RETURN_IF_ERROR(CheckPositive(options.beta_or_default(), "options.beta"));
  IRD_RETURN_IF_ERROR(CheckRange(options.sample_count, 1, kMaxSampleCount, "options.sample_count"));
  return options;
}

Limits ToLimits(const v1::Posterior& message) {
  Limits limits{
      .forbidden = {message.forbidden_features().begin(), message.forbidden_features().end()}};
  for (const auto& [name, range] : message.limits()) {
    Limits::Bounds& bounds = limits.bounds[name];
    if (range.has_min()) bounds.min = range.min();
    if (range.has_max()) bounds.max = range.max();
  }
  return limits;
}

absl::StatusOr<RewardSamples> ToSamples(const v1::RewardSamples& message) {
  const int features = message.feature_names_size();
  if (features == 0) return Invalid("samples.feature_names", "is empty; name each weight");
  if (message.weights().empty() || message.weights_size() % features != 0) {
    return Invalid("samples.weights", "has ", message.weights_size(),
                   " values; it must have one or more samples of ", features, " each");
  }
  return RewardSamples{.names = {message.feature_names().begin(), message.feature_names().end()},
                       .weights = ToMatrix(message.weights(), features),
                       .chain_count = message.chain_count()};
}

void WriteSamples(const RewardSamples& samples, v1::RewardSamples& message) {
  Assign(samples.names, *message.mutable_feature_names());
  WriteMatrix(samples.weights, *message.mutable_weights());
  message.set_chain_count(samples.chain_count);
}

void WriteDiagnostics(const Diagnostics& diagnostics, v1::Diagnostics& message) {
  message.set_max_r_hat(diagnostics.max_r_hat);
  message.set_min_effective_sample_size(diagnostics.min_effective_sample_size);
  message.set_min_tail_effective_sample_size(diagnostics.min_tail_effective_sample_size);
  message.set_divergences(diagnostics.divergences);
  message.set_gradient_count(diagnostics.gradient_count);
}

void WriteProgress(const Progress& progress, v1::InferenceProgress& message) {
  message.set_phase(PhaseMessage(progress.phase));
  message.set_fraction(progress.fraction);
  if (progress.diagnostics) WriteDiagnostics(*progress.diagnostics, *message.mutable_diagnostics());
}

void WriteWeightSummaries(const Belief& belief, v1::Posterior& message) {
  message.clear_weights();
  for (const WeightSummary& summary : belief.posterior->Summarize()) {
    const int feature = message.weights_size();
    v1::WeightSummary& added = *message.add_weights();
    added.set_feature(summary.feature);
    WriteSpread(summary.spread, *added.mutable_spread());
    if (summary.written) added.set_written(*summary.written);
    added.set_seen(summary.seen);
    if (!belief.fence) continue;
    std::optional<Range> range = belief.fence->FamiliarRange(feature, ird::Role::kGround);
    if (!range) range = belief.fence->FamiliarRange(feature, ird::Role::kGoal);
    if (!range) continue;
    added.mutable_familiar()->set_min(range->low);
    added.mutable_familiar()->set_max(range->high);
  }
}

}  // namespace ird::server
