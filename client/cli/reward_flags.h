// The flags that say what to maximise, how warily, and how to infer it.
#pragma once

#include <optional>
#include <string>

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

// --alpha, --scope, --baseline and --no-fence.
class RiskFlags {
 public:
  void Declare(Flags& flags);

  // Sets the request's `risk` if any of the flags was given.
  template <typename Request>
  void Fill(Request& request) const {
    const v1::Risk chosen = risk();
    if (chosen.ByteSizeLong() == 0) return;
    *request.mutable_risk() = chosen;
    if (request.has_reward() && !request.reward().has_posterior()) {
      Note("note: the risk flags apply only to --posterior; this reward is taken literally");
    }
  }
  v1::Risk risk() const;

 private:
  std::optional<double> alpha_;
  v1::RiskScope scope_ = v1::RISK_SCOPE_UNSPECIFIED;
  v1::Baseline baseline_ = v1::BASELINE_UNSPECIFIED;
  bool no_fence_ = false;
};

// --normalizer, --beta, --samples, --seed, --prior-mean, --prior-stddev and --alternatives.
class InferenceFlags {
 public:
  void Declare(Flags& flags);

  absl::StatusOr<v1::InferenceOptions> Read() const;

 private:
  std::string prior_mean_;
  std::string prior_stddev_;
  std::string alternatives_file_;
  v1::Normalizer normalizer_ = v1::NORMALIZER_UNSPECIFIED;
  std::optional<double> beta_;
  int sample_count_ = 0;
  int64_t seed_ = 0;
};

}  // namespace ird::cli
