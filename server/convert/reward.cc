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

absl::Status CheckNoneIgnored(const v1::Risk& risk, const v1::Reward& reward, RiskUse use) {
  struct Field {
    const char* name;
    bool given;
    bool for_routes;
    bool for_targets;
  };
  const Field fields[] = {
      {"risk.alpha", risk.has_alpha(), true, false},
      {"risk.scope", risk.scope() == v1::RISK_SCOPE_TRAJECTORY, false, false},
      {"risk.baseline", risk.baseline() != v1::BASELINE_UNSPECIFIED, false, false},
      {"risk.touch_tolerance", risk.has_touch_tolerance(), false, true},
      {"risk.zero_layers", !risk.zero_layers().empty(), true, true}};
  for (const auto& [name, given, for_routes, for_targets] : fields) {
    if (!given) continue;
    if (reward.has_weights() || reward.has_table()) {
      return Invalid(name, "needs a posterior; this reward is taken literally, with no risk");
    }
    if (use == RiskUse::kRoute && !for_routes) {
      return Invalid(name,
                     "does not apply to a route, which is judged step by step against the best "
                     "training state, and never slips");
    }
    if (use == RiskUse::kTarget && !for_targets) {
      return Invalid(name, "does not apply to a target, which counts the posterior's mean");
    }
  }
  return absl::OkStatus();
}

}  // namespace

std::vector<NamedValues> ToWeightLists(
    const google::protobuf::RepeatedPtrField<v1::Weights>& messages) {
  std::vector<NamedValues> weights;
  for (const v1::Weights& message : messages) weights.push_back(ToNamedValues(message.values()));
  return weights;
}

absl::StatusOr<Proxy> ToProxy(const v1::ProxyReward& message) {
  if (message.reward_case() == v1::ProxyReward::REWARD_NOT_SET) {
    return Invalid("reward", "is missing; give `weights` or `table`");
  }
  Proxy proxy = {.reward = ToLiteralReward(message),
                 .price_list = message.price_list(),
                 .unnamed_are_zero = message.unnamed_are_zero()};
  if (message.has_rationality()) proxy.rationality = message.rationality();
  if (message.has_choice()) {
    Choice& choice = proxy.choice.emplace();
    choice.rejected = ToWeightLists(message.choice().rejected());
    if (message.choice().has_beta()) choice.beta = message.choice().beta();
    if (message.choice().has_slip_rate()) choice.slip_rate = message.choice().slip_rate();
  }
  return proxy;
}

void WriteObservation(const World& world, const Observation& observation,
                      v1::ProxyReward& message) {
  message.set_rationality(observation.rationality);
  message.set_unnamed_are_zero(message.unnamed_are_zero());
  Assign(observation.unpriced, *message.mutable_unpriced_features());
  if (world.is_site()) {
    Assign(observation.unpriced, *message.mutable_derived_mdp()->mutable_unpriced_features());
  }
  const auto write_agent = [&](const auto& agent) {
    message.set_log_partition(agent.log_partition);
    WriteValues(world.features().Name(agent.totals), *message.mutable_expected_features());
  };
  if (const WrittenReward* written = observation.written()) write_agent(*written);
  if (const Pick* pick = observation.pick()) write_agent(*pick);
  if (const PriceList* list = observation.price_list()) {
    Assign(list->unmapped, *message.mutable_unmapped_features());
  }
}

void WriteFenceReport(const FenceReport& report, v1::FenceReport& message) {
  message.set_unfamiliar_state_count(report.unfamiliar_state_count);
  message.set_expected_touches(report.expected_touches);
  message.set_stopped(report.stopped);
  message.set_escaping(report.escaping);
  message.set_reason(report.reason.text);
  Assign(report.reason.features, *message.mutable_features());
}

absl::StatusOr<Risk> ToRisk(const v1::Risk& message, const v1::Reward& reward, RiskUse use) {
  Risk risk = {.fence = !message.disable_fence(),
               .zero_layers = {message.zero_layers().begin(), message.zero_layers().end()}};
  if (message.has_alpha()) risk.alpha = message.alpha();
  if (message.has_touch_tolerance()) risk.touch_tolerance = message.touch_tolerance();
  IRD_RETURN_IF_ERROR(CheckFraction(risk.alpha, "risk.alpha"));
  IRD_ASSIGN_OR_RETURN(risk.scope, ToScope(message.scope()));
  IRD_ASSIGN_OR_RETURN(risk.baseline, ToBaseline(message.baseline()));
  IRD_RETURN_IF_ERROR(CheckNoneIgnored(message, reward, use));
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
