#include "client/cli/arguments/reward_flags.h"

#include <algorithm>
#include <map>

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "client/cli/shell/names.h"
#include "client/cli/shell/output.h"
#include "client/formats/rewards.h"

namespace ird::cli {
namespace {

absl::Status ReadNamedValues(const std::string& flag, const std::string& text,
                             google::protobuf::Map<std::string, double>* values) {
  const absl::StatusOr<v1::Weights> weights = formats::ReadWeights(text);
  if (!weights.ok())
    return Invalid(flag, absl::StripPrefix(weights.status().message(), "weights: "));
  *values = weights->values();
  return absl::OkStatus();
}

}  // namespace

absl::Status NameTheFlag(const absl::Status& refusal) {
  constexpr std::pair<const char*, const char*> kFlags[] = {
      {"reward.weights.values", "--weights"},
      {"reward.table.values", "--table"},
      {"robot_radius", "--radius"},
      {"goal_tolerance", "--goal-tolerance"},
      {"margin", "--margin"},
      {"via", "--via"},
      {"risk.alpha", "--alpha"},
      {"risk.scope", "--scope"},
      {"risk.baseline", "--baseline"},
      {"risk.touch_tolerance", "--touch-tolerance"},
      {"risk.zero_layers", "--zero-layers"},
      {"proxy_reward.price_list", "--price-list"},
      {"proxy_reward.choice.slip_rate", "--slip-rate"},
      {"risk.disable_fence", "--no-fence"},
      {"allow_unfamiliar", "--allow-unfamiliar"},
      {"deployment.risk.alpha", "--alpha"},
      {"limits", "--limit"},
      {"forbidden_features", "--forbid"},
      {"prices", "--price"},
      {"posterior.limits", "--limit"},
      {"posterior.forbidden_features", "--forbid"},
      {"proxy_reward.weights.values", "--weights"},
      {"proxy_reward.table.values", "--table"},
      {"proxy_reward.rationality", "--rationality"},
      {"proxy_reward.choice.beta", "--beta"},
      {"posterior.options.beta", "--beta"},
      {"posterior.options.sample_count", "--samples"},
      {"posterior.options.prior.mean", "--prior-mean"},
      {"posterior.options.prior.stddev", "--prior-stddev"},
      {"posterior.options.alternative_proxies", "--alternatives"}};
  // A message may also suggest setting a field. Suggest the flag instead.
  const std::string message = absl::StrReplaceAll(
      refusal.message(), {{"set `unnamed_are_zero`", "pass --unnamed-are-zero"},
                          {"name it in risk.zero_layers", "name it with --zero-layers"},
                          {"set options.prior to", "pass --prior zero-mean to"},
                          {"a `goal_tolerance` of", "--goal-tolerance"},
                          {"set risk.disable_fence", "pass --no-fence"}});
  absl::string_view words = message;
  for (const auto& [field, flag] : kFlags) {
    if (PayloadOf(refusal, kFieldKey).starts_with(field) && absl::ConsumePrefix(&words, field))
      return Reword(refusal, flag, words);
  }
  return Reword(refusal, message);
}

std::string FormatWeights(const v1::Weights& weights) {
  const std::map<std::string, double> sorted(weights.values().begin(), weights.values().end());
  return absl::StrJoin(sorted, ",", [](std::string* text, const auto& weight) {
    absl::StrAppend(text, weight.first, "=", Number(weight.second));
  });
}

void RewardFlags::Declare(Flags& flags) {
  takes_posterior_ = true;
  flags.Under("Reward (one of)").Add("--posterior ID", &posterior_, "A stored posterior");
  DeclareLiteral(flags);
}

void RewardFlags::DeclareLiteral(Flags& flags) {
  Flags reward = flags.Under("Reward (one of)");
  reward.Add("--weights NAME=W,...|FILE", &weights_,
             "A weight for each feature, typed or as a YAML or JSON mapping");
  reward.Add("--table FILE", &table_file_,
             "A reward for each state, or each state and action: .npy, CSV or JSON");
}

absl::StatusOr<v1::Reward> RewardFlags::Read() const {
  if (!posterior_.empty() + !weights_.empty() + !table_file_.empty() != 1) {
    return absl::InvalidArgumentError(absl::StrCat(
        "give exactly one of ", takes_posterior_ ? "--posterior, " : "", "--weights and --table"));
  }
  v1::Reward reward;
  if (!posterior_.empty()) {
    reward.set_posterior(PosteriorName(posterior_));
  } else if (!weights_.empty()) {
    IRD_RETURN_IF_ERROR(
        ReadNamedValues("--weights", weights_, reward.mutable_weights()->mutable_values()));
  } else {
    IRD_ASSIGN_OR_RETURN(*reward.mutable_table(), formats::ReadRewardTable(table_file_));
  }
  return reward;
}

absl::Status RewardFlags::CheckNone() const {
  if (posterior_.empty() && weights_.empty() && table_file_.empty()) return absl::OkStatus();
  return Invalid("--deployment", "has its own posterior, so give no reward");
}

void RiskFlags::Declare(Flags& flags, Use use) {
  Flags risk = flags.Under("Risk, for a posterior");
  risk.Add("--no-fence", &no_fence_, "As in the paper: unfamiliar states cost only their risk");
  risk.Add("--zero-layers LIST", &zero_layers_,
           "Layers that training had, and that this map lacks because they are 0");
  if (use == Use::kPlan || use == Use::kTarget) {
    risk.Add("--touch-tolerance T", &touch_tolerance_,
             "Expect at most this many more touches of unfamiliar ground than the fewest possible. "
             "Default: 0.001");
  }
  if (use == Use::kTarget) return;
  risk.Add("--alpha A", &alpha_,
           "Maximise the mean of the worst 1 - A of the samples: 0 is the mean, 1 the worst case. "
           "Default: 0.8");
  if (use == Use::kRoute) return;
  if (use == Use::kPlan) {
    risk.Choose<v1::RiskScope>(
        "--scope", &scope_, "Judge each step, or the whole return. Default: step",
        {{"step", v1::RISK_SCOPE_STEP}, {"trajectory", v1::RISK_SCOPE_TRAJECTORY}});
  }
  risk.Choose<v1::Baseline>("--baseline", &baseline_,
                            "What each sample is measured against. Default: training-features",
                            {{"training-features", v1::BASELINE_TRAINING_FEATURES},
                             {"initial-state", v1::BASELINE_INITIAL_STATE},
                             {"log-partition", v1::BASELINE_LOG_PARTITION},
                             {"none", v1::BASELINE_NONE}});
}

v1::Risk RiskFlags::risk() const {
  v1::Risk risk;
  if (alpha_) risk.set_alpha(*alpha_);
  risk.set_scope(scope_);
  risk.set_baseline(baseline_);
  risk.set_disable_fence(no_fence_);
  if (touch_tolerance_) risk.set_touch_tolerance(*touch_tolerance_);
  risk.mutable_zero_layers()->Add(zero_layers_.begin(), zero_layers_.end());
  return risk;
}

void LimitFlags::Declare(Flags& flags) {
  Flags fence = flags.Under("The fence");
  fence.Add(
      "--limit LIST", &limits_,
      "The amounts of a feature that the robot may meet, in place of those that training had: "
      "slope=..18,grip=0.4..,tilt=-5..5");
  fence.Add("--forbid LIST", &forbidden_, "Features to keep off whatever their price");
}

absl::Status LimitFlags::Fill(google::protobuf::Map<std::string, v1::Range>& limits,
                              google::protobuf::RepeatedPtrField<std::string>& forbidden) const {
  for (const std::string& limit : limits_) {
    const size_t equals = limit.rfind('=');
    const std::vector<std::string> ends = absl::StrSplit(limit.substr(equals + 1), "..");
    if (equals == std::string::npos || ends.size() != 2) {
      return Invalid("--limit", "\"", limit,
                     "\" must be NAME=MIN..MAX, where either end may be left out");
    }
    v1::Range& range = limits[std::string(absl::StripAsciiWhitespace(limit.substr(0, equals)))];
    for (const int end : {0, 1}) {
      if (absl::StripAsciiWhitespace(ends[end]).empty()) continue;
      double bound = 0;
      if (const absl::Status read = ParseValue(ends[end], &bound); !read.ok())
        return Invalid("--limit", read.message());
      end == 0 ? range.set_min(bound) : range.set_max(bound);
    }
  }
  for (const std::string& typed : forbidden_) {
    const std::string name(absl::StripAsciiWhitespace(typed));
    if (std::ranges::count(forbidden, name) == 0) *forbidden.Add() = name;
  }
  return absl::OkStatus();
}

void InferenceFlags::Declare(Flags& flags) {
  Flags inference = flags.Under("Inference");
  inference.Choose<v1::Normalizer>(
      "--normalizer", &normalizer_, "MaxEnt-Z or Sample-Z. Default: maxent",
      {{"maxent", v1::NORMALIZER_MAXENT}, {"sample", v1::NORMALIZER_SAMPLE}});
  inference.Add("--beta B", &beta_,
                "How close to optimal the designer is. Default: 30 for maxent, 1 for sample");
  inference.Add("--samples N", &sample_count_, "Draw at least this many. Default: 1000");
  inference.Add("--seed N", &seed_, "One seed gives one result. Default: 0");
  inference.Choose<v1::Prior::Kind>(
      "--prior", &prior_kind_, "Centred on what was written, or the paper's. Default: written",
      {{"written", v1::Prior::KIND_WRITTEN}, {"zero-mean", v1::Prior::KIND_ZERO_MEAN}});
  inference.Add("--prior-stddev NAME=S,...|FILE", &prior_stddev_,
                "Gaussian priors for these features; --prior covers the others");
  inference.Add("--prior-mean NAME=M,...|FILE", &prior_mean_, "Their means. Default: 0");
  inference.Add("--alternatives FILE", &alternatives_file_,
                "For Sample-Z: a YAML or JSON list of the proxies that the designer might have "
                "written. Default: 200 drawn from the prior");
}

absl::StatusOr<v1::InferenceOptions> InferenceFlags::Read() const {
  v1::InferenceOptions options;
  options.set_normalizer(normalizer_);
  if (beta_) options.set_beta(*beta_);
  options.set_sample_count(sample_count_);
  options.set_seed(seed_);
  if (prior_kind_ != v1::Prior::KIND_UNSPECIFIED) options.mutable_prior()->set_kind(prior_kind_);
  if (!prior_mean_.empty()) {
    IRD_RETURN_IF_ERROR(
        ReadNamedValues("--prior-mean", prior_mean_, options.mutable_prior()->mutable_mean()));
  }
  if (!prior_stddev_.empty()) {
    IRD_RETURN_IF_ERROR(ReadNamedValues("--prior-stddev", prior_stddev_,
                                        options.mutable_prior()->mutable_stddev()));
  }
  if (!alternatives_file_.empty()) {
    IRD_ASSIGN_OR_RETURN(const auto alternatives, formats::ReadWeightsList(alternatives_file_));
    options.mutable_alternative_proxies()->Add(alternatives.begin(), alternatives.end());
  }
  return options;
}

}  // namespace ird::cli
