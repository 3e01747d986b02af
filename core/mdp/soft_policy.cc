#include "core/mdp/soft_policy.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/status.h"
#include "core/compute/kernels.h"
#include "core/compute/pacer.h"

namespace ird {
namespace {

class MaxEntPolicy final : public Policy {
 public:
  MaxEntPolicy(Mdp mdp, RewardTable reward)
      : mdp_(std::move(mdp)),
        reward_(std::move(reward)),
        values_(mdp_.horizon(), mdp_.state_count()) {}

  absl::Status Solve(const Context& context) {
    constexpr int kBlock = 2048;
    const int states = mdp_.state_count();
    std::vector<int32_t> all(states);
    std::iota(all.begin(), all.end(), 0);
    values_.bottomRows(1).setZero();
    Pacer pacer;
    for (int step = mdp_.horizon() - 1; step > 0; --step) {
      context.ParallelFor((states + kBlock - 1) / kBlock, [&](int block) {
        BackUp(step, absl::MakeConstSpan(all).subspan(block * kBlock, kBlock));
      });
      IRD_RETURN_IF_ERROR(pacer.Check(context, mdp_.transition_count()));
    }
    return absl::OkStatus();
  }

  void Probabilities(int step, int state, absl::Span<double> out) const override {
    ProbabilitiesOfAll(step, {state}, out);
  }

  void ProbabilitiesOfAll(int step, absl::Span<const int32_t> states,
                          absl::Span<double> out) const override {
    Weigh(step, states, out, nullptr);
    const int actions = mdp_.action_count();
    for (double* row = out.begin(); row != out.end(); row += actions) {
      const double inverse = 1 / std::accumulate(row, row + actions, 0.0);
      for (int action = 0; action < actions; ++action) row[action] *= inverse;
    }
  }

 private:
  // Fills `weights` with exp(Q - max Q) for each state, and `largest`, if given, with max Q.
  void Weigh(int step, absl::Span<const int32_t> states, absl::Span<double> weights,
             double* largest) const {
    const int actions = mdp_.action_count();
    const double* later = values_.row(step).data();
    double* row = weights.data();
    for (const int state : states) {
      double best = -HUGE_VAL;
      for (int action = 0; action < actions; ++action) {
        double q = mdp_.length(state, action) * reward_.at(state, action);
        mdp_.ForEachOutcome(state, action, [&](int next, double chance) {
          q += mdp_.discount() * chance * later[next];
        });
        row[action] = q;
        best = std::max(best, q);
      }
      for (int action = 0; action < actions; ++action) *row++ -= best;
      if (largest != nullptr) *largest++ = best;
    }
    ExpInPlace(weights);
  }

  void BackUp(int step, absl::Span<const int32_t> states) {
    Matrix weights(states.size(), mdp_.action_count());
    auto values = values_.row(step - 1).segment(states[0], states.size());
    Weigh(step, states, absl::MakeSpan(weights.data(), weights.size()), values.data());
    // The mean, in place of the sum, measures entropy relative to a uniformly random agent's. So
    // ending an episode early forfeits no entropy bonus.
    Vector sums = weights.rowwise().mean();
    LogInPlace(absl::MakeSpan(sums.data(), sums.size()));
    values += sums.transpose();
  }

  Mdp mdp_;
  RewardTable reward_;
  Matrix values_;  // Row t holds V_t+1.
};

}  // namespace

absl::StatusOr<std::shared_ptr<const Policy>> SoftPolicy(const Mdp& mdp, RewardTable reward,
                                                         const Context& context) {
  IRD_RETURN_IF_ERROR(context.MakeRoom(sizeof(double) * mdp.horizon() * mdp.state_count()));
  auto policy = std::make_shared<MaxEntPolicy>(mdp, std::move(reward));
  IRD_RETURN_IF_ERROR(policy->Solve(context));
  return policy;
}

}  // namespace ird
