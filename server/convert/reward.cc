#include "server/convert/reward.h"

#include "base/status.h"
#include "core/mdp/checks.h"

namespace ird::server {
namespace {

absl::StatusOr<RiskScope> ToScope(v1::RiskScope scope) {
  switch (scope) {
    case v1::RISK_SCOPE_UNSPECIFIED:
    case v1::RISK_SCOPE_STEP:
      return RiskScope::kStep;
    case v1::RISK_SCOPE_TRAJECTORY:
      return RiskScope::kTrajectory;
    default:
      return Invalid("risk.scope", scope, " is not a RiskScope");
  }
}

absl::StatusOr<Baseline> ToBaseline(v1::Baseline baseline) {
  switch (baseline) {
    case v1::BASELINE_UNSPECIFIED:
    case v1::BASELINE_TRAINING_FEATURES:
      return Baseline::kTrainingFeatures;
    case v1::BASELINE_INITIAL_STATE:
      return Baseline::kInitialState;
    case v1::BASELINE_LOG_PARTITION:
      return Baseline::kLogPartition;
    case v1::BASELINE_NONE:
      return Baseline::kNone;
    default:
      return Invalid("risk.baseline", baseline, " is not a Baseline");
  }
}

}  // namespace

std::vector<NamedValues> ToRivals(const google::protobuf::RepeatedPtrField<v1::Weights>& rivals) {
  std::vector<NamedValues> weights;
  for (const v1::Weights& rival : rivals) weights.push_back(ToNamedValues(rival.values()));
  return weights;
}

absl::StatusOr<Proxy> ToProxy(const v1::ProxyReward& message) {
  if (message.reward_case() == v1::ProxyReward::REWARD_NOT_SET) {
    return Invalid("reward", "is missing; give `weights` or `table`");
  }
  Proxy proxy = {.reward = ToLiteralReward(message)};
  if (message.has_rationality()) proxy.rationality = message.rationality();
  if (message.has_choice()) {
    Choice& choice = proxy.choice.emplace();
    choice.rejected = ToRivals(message.choice().rejected());
    if (message.choice().has_beta()) choice.beta = message.choice().beta();
  }
  return proxy;
}

void WriteObservation(const Observation& observation, v1::ProxyReward& message) {
  message.set_rationality(observation.rationality);
  message.set_log_partition(observation.log_partition);
  WriteValues(observation.training->features().Name(observation.totals),
              *message.mutable_expected_features());
  if (!observation.site) return;
  v1::DerivedMdp& derived = *message.mutable_derived_mdp();
  derived.set_state_count(observation.training->state_count());
  derived.set_horizon(observation.training->horizon());
  derived.set_tile_size(observation.site->tile_size);
  Assign(observation.site->unpriced_features, *derived.mutable_unpriced_features());
}

absl::StatusOr<Risk> ToRisk(const v1::Risk& message) {
  Risk risk = {.fence = !message.disable_fence()};
  if (message.has_alpha()) risk.alpha = message.alpha();
  IRD_RETURN_IF_ERROR(CheckFraction(risk.alpha, "risk.alpha"));
  IRD_ASSIGN_OR_RETURN(risk.scope, ToScope(message.scope()));
  IRD_ASSIGN_OR_RETURN(risk.baseline, ToBaseline(message.baseline()));
  return risk;
}

void WriteSpread(const Spread& spread, v1::Spread& message) {
  message.set_mean(spread.mean);
  message.set_stddev(spread.stddev);
  message.set_low(spread.low);
  message.set_median(spread.median);
  message.set_high(spread.high);
}

}  // namespace ird::server
