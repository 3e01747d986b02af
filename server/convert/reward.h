// Rewards and risk, between messages and the core.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "core/compute/statistics.h"
#include "core/inference/observation.h"
#include "core/planning/plan.h"
#include "core/risk/risk.h"
#include "ird/v1/plan.pb.h"

namespace ird::server {

using ValueMap = google::protobuf::Map<std::string, double>;

// Copies a container into a repeated field.
template <typename Values, typename Field>
void Assign(const Values& values, Field& field) {
  field.Assign(values.begin(), values.end());
}

inline NamedValues ToNamedValues(const ValueMap& values) { return {values.begin(), values.end()}; }

inline void WriteValues(const NamedValues& values, ValueMap& message) {
  message.insert(values.begin(), values.end());
}

// For a message with the fields `weights` and `table`, one of which is set.
template <typename Message>
LiteralReward ToLiteralReward(const Message& message) {
  if (message.has_weights()) return ToNamedValues(message.weights().values());
  return std::vector<double>(message.table().values().begin(), message.table().values().end());
}

std::vector<NamedValues> ToWeightLists(
    const google::protobuf::RepeatedPtrField<v1::Weights>& messages);

// Refusals name fields of the message.
absl::StatusOr<Proxy> ToProxy(const v1::ProxyReward& message);

// Fills in the output fields.
void WriteObservation(const World& world, const Observation& observation, v1::ProxyReward& message);

enum class RiskUse { kPlan, kRoute, kTarget };

// Fills in the defaults, and refuses a field that this use of this reward would ignore. Refusals
// name fields as `risk.alpha`.
absl::StatusOr<Risk> ToRisk(const v1::Risk& message, const v1::Reward& reward, RiskUse use);

void WriteFenceReport(const FenceReport& report, v1::FenceReport& message);

void WriteSpread(const Spread& spread, v1::Spread& message);

}  // namespace ird::server
