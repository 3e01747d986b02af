// The flags that say what to maximise, how warily, and how to infer it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/cli/flags.h"
#include "client/cli/output.h"
#include "ird/v1/posterior.pb.h"
#include "ird/v1/reward.pb.h"

namespace ird::cli {

// Where a server refuses a field that one of these flags sets, names the flag instead.
absl::Status NameTheFlag(const absl::Status& refusal);

// As --weights takes them: "dirt=-1,grass=-3", in order of name.
std::string FormatWeights(const v1::Weights& weights);

// --weights, --table and, unless left out, --posterior: exactly one of them.
class RewardFlags {
 public:
  void Declare(Flags& flags);
  void DeclareLiteral(Flags& flags);

  absl::StatusOr<v1::Reward> Read() const;

 private:
  bool takes_posterior_ = false;
  std::string posterior_;
  std::string table_file_;
  std::string weights_;
};

// The fields of a Risk that apply to one command.
class RiskFlags {
 public:
  enum class Use { kPlan, kRoute, kTarget };

  void Declare(Flags& flags, Use use);

  // Sets the request's `risk` if any of the flags was given.
  template <typename Request>
  void Fill(Request& request) const {
    if (const v1::Risk chosen = risk(); chosen.ByteSizeLong() > 0) *request.mutable_risk() = chosen;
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
  // Adds them to those that it has.
  absl::Status Fill(v1::Posterior& posterior) const;

 private:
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
