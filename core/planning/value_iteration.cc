#include "core/planning/value_iteration.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/status.h"
#include "core/compute/pacer.h"
#include "core/planning/grid_stencil.h"

namespace ird {
namespace {

class GridBackup {
 public:
  // With fewer, waking a thread for each step costs more than it saves.
  static constexpr int64_t kTransitionsPerThread = 1 << 19;

  GridBackup(const Mdp& mdp, const RewardTable& reward)
      : stencil_(*mdp.grid()),
        by_action_(reward.stride > 1),
        planes_(Matrix::Zero(reward.stride, stencil_.size())) {
    planes_.leftCols(mdp.state_count()) =
        Matrix::Map(reward.values.data(), mdp.state_count(), reward.stride).transpose();
  }

  size_t margin() const { return stencil_.margin(); }

  void operator()(const Field& later, Field& values, DeterministicPolicy& policy, int step,
                  size_t begin, size_t end) const {
    stencil_.BackUp({planes_.data(), by_action_, later.data(), values.data(), policy.row(step)},
                    begin, end);
  }

 private:
  GridStencil stencil_;
  bool by_action_;
  Matrix planes_;
};

class SparseBackup {
 public:
  static constexpr int64_t kTransitionsPerThread = 1 << 16;

  SparseBackup(const Mdp& mdp, const RewardTable& reward) : mdp_(mdp), reward_(reward) {}

  static size_t margin() { return 0; }

  void operator()(const Field& later, Field& values, DeterministicPolicy& policy, int step,
                  size_t begin, size_t end) const {
    const int actions = mdp_.action_count();
    const uint32_t* starts = mdp_.sparse()->row_starts.data() + begin * actions;
    const int32_t* next = mdp_.sparse()->next_states.data();
    const double* chances = mdp_.sparse()->probabilities.data();
    const double* later_values = later.data();
    for (size_t state = begin; state < std::min<size_t>(end, mdp_.state_count()); ++state) {
      double best = -HUGE_VAL;
      int best_action = 0;
      for (int action = 0; action < actions; ++action, ++starts) {
        double q = mdp_.lengths()[action] * reward_.at(state, action);
        for (uint32_t i = starts[0]; i < starts[1]; ++i) q += chances[i] * later_values[next[i]];
        best_action = q > best ? action : best_action;
        best = std::max(best, q);
      }
      values[state] = best;
      policy.Set(step, state, best_action);
    }
  }

 private:
  const Mdp& mdp_;
  const RewardTable& reward_;
};

// Step t's actions go to row t modulo `kept_steps` of the policy.
template <typename Backup>
absl::StatusOr<Optimum> Iterate(const Mdp& mdp, const RewardTable& reward, const Context& context,
                                absl::Span<const double> final_values, int kept_steps) {
  const Backup back_up(mdp, reward);
  auto policy =
      std::make_shared<DeterministicPolicy>(kept_steps, mdp.state_count(), mdp.action_count());
  Field later(mdp.state_count(), back_up.margin()), values = later;
  std::ranges::copy(final_values, later.data());
  const int64_t work = mdp.transition_count();
  const int shares =
      std::clamp<int64_t>(work / Backup::kTransitionsPerThread, 1, context.threads());
  const auto edge = [&](size_t share) {
    return DeterministicPolicy::Pad(mdp.state_count() * share / shares);
  };
  Pacer pacer;
  for (int step = mdp.horizon() - 1; step >= 0; --step) {
    context.ParallelFor(shares, [&](int share) {
      back_up(later, values, *policy, step % kept_steps, edge(share), edge(share + 1));
    });
    std::swap(later, values);
    IRD_RETURN_IF_ERROR(pacer.Check(context, work));
  }
  Optimum optimum{.policy = std::move(policy)};
  for (const Outcome& start : mdp.initial())
    optimum.value += start.probability * later[start.state];
  return optimum;
}

auto IterationFor(const Mdp& mdp) {
  return mdp.grid() != nullptr ? Iterate<GridBackup> : Iterate<SparseBackup>;
}

}  // namespace

absl::StatusOr<Optimum> ValueIteration(const Mdp& mdp, const RewardTable& reward,
                                       const Context& context,
                                       absl::Span<const double> final_values) {
  return IterationFor(mdp)(mdp, reward, context, final_values, mdp.horizon());
}

absl::StatusOr<double> OptimalValue(const Mdp& mdp, const RewardTable& reward,
                                    const Context& context) {
  IRD_ASSIGN_OR_RETURN(const Optimum optimum, IterationFor(mdp)(mdp, reward, context, {}, 1));
  return optimum.value;
}

}  // namespace ird
