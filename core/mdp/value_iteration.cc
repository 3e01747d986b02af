#include "core/mdp/value_iteration.h"

#include <algorithm>
#include <utility>

#include "base/status.h"
#include "core/compute/pacer.h"
#include "core/mdp/grid_stencil.h"
#include "core/mdp/sparse_backup.h"

namespace ird {
namespace {

// With fewer transitions in a step, waking a thread costs more than it saves.
constexpr int64_t kGridTransitionsPerThread = 1 << 19;
constexpr int64_t kSparseTransitionsPerThread = 1 << 16;

class GridBackup {
 public:
  static constexpr size_t kBlock = DeterministicPolicy::kBlock;

  GridBackup(const Mdp& mdp, const RewardTable& reward)
      : stencil_(*mdp.grid()),
        by_action_(reward.stride > 1),
        planes_(Matrix::Zero(reward.stride, GridStencil::PlaneSize(mdp.state_count()))) {
    planes_.leftCols(mdp.state_count()) =
        Matrix::Map(reward.values.data(), mdp.state_count(), reward.stride).transpose();
  }

  static int64_t Bytes(const Mdp& mdp, const RewardTable& reward) {
    return sizeof(double) * reward.values.size() + mdp.state_count();
  }

  void BackUp(const double* later, double* values, DeterministicPolicy& policy, int step,
              size_t begin, size_t end) const {
    stencil_.BackUp({planes_.data(), by_action_, later, values, policy.row(step)}, begin, end);
  }

 private:
  GridStencil stencil_;
  bool by_action_;
  Matrix planes_;
};

// Step t's actions go to row t modulo `kept_steps` of the policy.
template <typename Backup, int64_t kTransitionsPerThread>
absl::StatusOr<Optimum> Iterate(const Mdp& mdp, const RewardTable& reward, const Context& context,
                                absl::Span<const double> final_values, int kept_steps) {
  const int64_t states = DeterministicPolicy::Pad(mdp.state_count());
  IRD_RETURN_IF_ERROR(context.MakeRoom(
      Backup::Bytes(mdp, reward) +
      states * (3 * sizeof(double) + int64_t{kept_steps} * (mdp.action_count() > 256 ? 2 : 1))));
  const Backup backup(mdp, reward);
  auto policy =
      std::make_shared<DeterministicPolicy>(kept_steps, mdp.state_count(), mdp.action_count());
  Field later(mdp), values(mdp);
  std::ranges::copy(final_values, later.data());
  const int64_t work = mdp.transition_count();
  const int shares = std::clamp<int64_t>(work / kTransitionsPerThread, 1, context.threads());
  const size_t blocks = (mdp.state_count() + Backup::kBlock - 1) / Backup::kBlock;
  const auto edge = [&](int share) { return blocks * share / shares * Backup::kBlock; };
  Pacer pacer;
  for (int step = mdp.horizon() - 1; step >= 0; --step) {
    context.ParallelFor(shares, [&](int share) {
      backup.BackUp(later.data(), values.data(), *policy, step % kept_steps, edge(share),
                    edge(share + 1));
    });
    std::swap(later, values);
    IRD_RETURN_IF_ERROR(pacer.Check(context, work));
  }
  Optimum optimum{.policy = std::move(policy),
                  .values = Vector::Map(later.data(), mdp.state_count())};
  for (const auto& [state, chance] : mdp.initial()) optimum.value += chance * later[state];
  return optimum;
}

auto IterationFor(const Mdp& mdp) {
  return mdp.grid() != nullptr ? Iterate<GridBackup, kGridTransitionsPerThread>
                               : Iterate<SparseBackup, kSparseTransitionsPerThread>;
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
