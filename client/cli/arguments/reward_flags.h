// Flags that several commands share: the reward, the risk settings, the fence's limits and the
// inference options.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/cli/shell/flags.h"
#include "client/cli/shell/output.h"
#include "ird/v1/posterior.pb.h"
#include "ird/v1/reward.pb.h"

namespace ird::cli {

// Rewrites a server's error about a request field so that it names the flag that sets the field.
absl::Status NameTheFlag(const absl::Status& refusal);

// Formats weights as --weights takes them, sorted by name: "dirt=-1,grass=-3".
std::string FormatWeights(const v1::Weights& weights);

// --weights, --table and --posterior, of which exactly one must be given. DeclareLiteral leaves out
// --posterior.
class RewardFlags {
 public:
  void Declare(Flags& flags);
  void DeclareLiteral(Flags& flags);

  absl::StatusOr<v1::Reward> Read() const;

  // Sets the request's `reward`. Set its world first: a deployment has its own posterior, so with
  // one these flags are refused.
  template <typename Request>
  absl::Status Fill(Request& request) const {
    if (request.has_deployment()) return CheckNone();
    IRD_ASSIGN_OR_RETURN(*request.mutable_reward(), Read());
    return absl::OkStatus();
  }

 private:
  absl::Status CheckNone() const;

  bool takes_posterior_ = false;
  std::string posterior_;
  std::string table_file_;
  std::string weights_;
};

// The fields of a Risk that apply to one command.
class RiskFlags {
 public:
  enum class Use { kPlan, kRoute, kTarget, kScore };

  void Declare(Flags& flags, Use use);

  // Merges the flags that were given into the request's `risk`.
  template <typename Request>
  void Fill(Request& request) const {
    if (const v1::Risk chosen = risk(); chosen.ByteSizeLong() > 0)
      request.mutable_risk()->MergeFrom(chosen);
  }

 private:
  v1::Risk risk() const;

  std::optional<double> touch_tolerance_;
  std::vector<std::string> zero_layers_;
  std::optional<double> alpha_;
  v1::RiskScope scope_ = v1::RISK_SCOPE_UNSPECIFIED;
  v1::Baseline baseline_ = v1::BASELINE_UNSPECIFIED;
  bool no_fence_ = false;
};

// --limit and --forbid.
class LimitFlags {
 public:
  void Declare(Flags& flags);

  bool given() const { return !limits_.empty() || !forbidden_.empty(); }
  // For a Posterior or an AnswerRequest.
  template <typename Message>
  absl::Status Fill(Message& message) const {
    return Fill(*message.mutable_limits(), *message.mutable_forbidden_features());
  }

 private:
  absl::Status Fill(google::protobuf::Map<std::string, v1::Range>& limits,
                    google::protobuf::RepeatedPtrField<std::string>& forbidden) const;

  std::vector<std::string> limits_;
  std::vector<std::string> forbidden_;
};

// --normalizer, --beta, --samples, --seed, --prior, --prior-mean, --prior-stddev and
// --alternatives.
class InferenceFlags {
 public:
  void Declare(Flags& flags);

  absl::StatusOr<v1::InferenceOptions> Read() const;

 private:
  v1::Prior::Kind prior_kind_ = v1::Prior::KIND_UNSPECIFIED;
  std::string prior_mean_;
  std::string prior_stddev_;
  std::string alternatives_file_;
  v1::Normalizer normalizer_ = v1::NORMALIZER_UNSPECIFIED;
  std::optional<double> beta_;
  int sample_count_ = 0;
  int64_t seed_ = 0;
};

}  // namespace ird::cli
