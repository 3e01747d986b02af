// Posteriors, between messages and the core. Refusals name fields of the Posterior message.
#pragma once

#include "absl/status/statusor.h"
#include "core/risk/belief.h"
#include "ird/v1/posterior.pb.h"

namespace ird::server {

absl::StatusOr<InferenceOptions> ToOptions(const v1::InferenceOptions& message);

Limits ToLimits(const v1::Posterior& message);

absl::StatusOr<RewardSamples> ToSamples(const v1::RewardSamples& message);
void WriteSamples(const RewardSamples& samples, v1::RewardSamples& message);

void WriteDiagnostics(const Diagnostics& diagnostics, v1::Diagnostics& message);
void WriteProgress(const Progress& progress, v1::InferenceProgress& message);
// Replaces `weights`.
void WriteWeightSummaries(const Belief& belief, v1::Posterior& message);

}  // namespace ird::server
