#include "core/target/limit_policy.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "base/status.h"
#include "core/compute/pacer.h"

namespace ird {
namespace {

// Actions tie when their values differ by less than this share of the terms that made them.
constexpr double kTie = 1e-13;

// The value of a state or action: the best expected total from there, and the most entropy among
// the policies that reach it, measured from a uniformly random agent's.
struct TotalAndEntropy {
  double total = 0;
  double entropy = 0;
};

class BestWithMostEntropy final : public Policy {
 public:
  BestWithMostEntropy(Mdp mdp, RewardTable reward)
      : mdp_(std::move(mdp)), reward_(std::move(reward)), values_(mdp_.horizon() + 1) {}

  absl::Status Solve(const Context& context) {
    const int states = mdp_.state_count();
    std::vector<double> probabilities(mdp_.action_count());
    Pacer pacer;
    values_.back().resize(states);
    for (int step = mdp_.horizon() - 1; step > 0; --step) {
      IRD_RETURN_IF_ERROR(pacer.Check(context, mdp_.transition_count()));
      values_[step].reserve(states);
      for (int state = 0; state < states; ++state) {
        values_[step].push_back(BackUp(step, state, absl::MakeSpan(probabilities)));
      }
    }
    return absl::OkStatus();
  }

  void Probabilities(int step, int state, absl::Span<double> out) const override {
    BackUp(step, state, out);
  }

 private:
  TotalAndEntropy BackUp(int step, int state, absl::Span<double> probabilities) const {
    const std::vector<TotalAndEntropy>& ahead = values_[step + 1];
    absl::InlinedVector<TotalAndEntropy, 8> actions(probabilities.size());
    double best = -std::numeric_limits<double>::infinity();
    double slack = 0;
    for (int action = 0; action < std::ssize(actions); ++action) {
      TotalAndEntropy& value = actions[action];
      value.total = mdp_.length(state, action) * reward_.at(state, action);
      double gross = std::abs(value.total);
      mdp_.ForEachOutcome(state, action, [&](int next, double chance) {
        chance *= mdp_.discount();
        value.total += chance * ahead[next].total;
        value.entropy += chance * ahead[next].entropy;
        gross += chance * std::abs(ahead[next].total);
      });
      if (value.total > best) {
        best = value.total;
        slack = kTie * gross;
      }
    }

    double most = -std::numeric_limits<double>::infinity();
    for (const TotalAndEntropy& value : actions) {
      if (value.total >= best - slack) most = std::max(most, value.entropy);
    }
    double sum = 0;
    for (int action = 0; action < std::ssize(actions); ++action) {
      const bool tied = actions[action].total >= best - slack;
      sum += probabilities[action] = tied ? std::exp(actions[action].entropy - most) : 0;
    }
    for (double& probability : probabilities) probability /= sum;
    return {best, most + std::log(sum / mdp_.action_count())};
  }

  Mdp mdp_;
  RewardTable reward_;
  std::vector<std::vector<TotalAndEntropy>> values_;  // By step and state.
};

}  // namespace

absl::StatusOr<std::shared_ptr<const Policy>> LimitPolicy(const Mdp& mdp, RewardTable reward,
                                                          const Context& context) {
  IRD_RETURN_IF_ERROR(
      context.MakeRoom(sizeof(TotalAndEntropy) * mdp.horizon() * mdp.state_count()));
  auto policy = std::make_shared<BestWithMostEntropy>(mdp, std::move(reward));
  IRD_RETURN_IF_ERROR(policy->Solve(context));
  return std::shared_ptr<const Policy>(std::move(policy));
}

}  // namespace ird
