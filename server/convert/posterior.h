// Posteriors, between messages and the core. Refusals name fields of the Posterior message.
#pragma once

#include "absl/status/statusor.h"
#include "core/inference/posterior.h"
#include "ird/v1/posterior.pb.h"

namespace ird::server {

absl::StatusOr<InferenceOptions> ToOptions(const v1::InferenceOptions& message);

absl::StatusOr<RewardSamples> ToSamples(const v1::RewardSamples& message);
void WriteSamples(const RewardSamples& samples, v1::RewardSamples& message);

void WriteDiagnostics(const Diagnostics& diagnostics, v1::Diagnostics& message);
void WriteProgress(const Progress& progress, v1::InferenceProgress& message);
void WriteWeightSummary(const WeightSummary& summary, v1::WeightSummary& message);

}  // namespace ird::server
