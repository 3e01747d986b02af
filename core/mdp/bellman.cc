#include "core/mdp/bellman.h"

#include <algorithm>
#include <utility>

namespace ird {
namespace {

// About two microseconds of work. With less, synchronising a thread costs more than it saves.
constexpr int64_t kGridTransitionsPerThread = 1 << 14;
constexpr int64_t kSparseTransitionsPerThread = 1 << 12;

}  // namespace

Bellman::Bellman(const Mdp& mdp, int stride, const Context& context)
    : mdp_(mdp), rewards_(Matrix::Zero(stride, GridStencil::PlaneSize(mdp.state_count()))) {
  if (mdp.grid() != nullptr) {
    stencil_.emplace(*mdp.grid());
  } else {
    sparse_.emplace(mdp, context);
  }
  const int64_t shares =
      mdp.transition_count() / (stencil_ ? kGridTransitionsPerThread : kSparseTransitionsPerThread);
  const int64_t most =
      std::min<int64_t>(context.threads(), mdp.state_count() / SparseBackup::kBlock + 1);
  scratch_.setZero(std::clamp<int64_t>(shares, 1, most), sparse_ ? sparse_->scratch_size() : 0);
}

int64_t Bellman::Bytes(const Mdp& mdp, int stride) {
  return sizeof(double) * stride * GridStencil::PlaneSize(mdp.state_count()) +
         (mdp.grid() != nullptr ? mdp.state_count() : SparseBackup::Bytes(mdp));
}

void Bellman::SetReward(const RewardTable& reward, const RewardTable* costs, double weight) {
  for (int action = 0; action < rewards_.rows(); ++action) {
    double* plane = &rewards_(action, 0);
    for (int state = 0; state < mdp_.state_count(); ++state) {
      plane[state] =
          reward.at(state, action) - (costs != nullptr ? weight * costs->at(state, action) : 0);
    }
  }
}

size_t Bellman::Edge(int share) const {
  const size_t block = stencil_ ? DeterministicPolicy::kBlock : SparseBackup::kBlock;
  return (mdp_.state_count() + block - 1) / block * share / threads() * block;
}

size_t Bellman::Reach() const {
  return stencil_
             ? DeterministicPolicy::Pad(mdp_.grid()->width() + int{mdp_.grid()->options().diagonal})
             : 0;
}

int Bellman::steps_at_once() const {
  constexpr size_t kMostSteps = 8, kLeastReachesPerStep = 4;
  return stencil_ ? std::clamp<size_t>(Edge(1) / Reach() / kLeastReachesPerStep, 1, kMostSteps) : 1;
}

// Trapezoidal tiling (Frigo and Strumpen 2005), so that threads synchronise twice per call and not
// at every step. Each thread first takes all the steps on its own range, which shrinks by Reach()
// per step wherever it borders another. It then fills in the wedge left between its range and the
// next.
void Bellman::BackUp(Crew& crew, const std::array<Field*, 3>& values, DeterministicPolicy& policy,
                     int count, absl::FunctionRef<int(int)> row) {
  const int last = threads() - 1;
  const auto take = [&](int step, int share, size_t begin, size_t end) {
    BackUpStates(begin, end, share, *values[step % 3], *values[(step + 1) % 3], policy, row(step));
  };
  const size_t reach = Reach();
  crew.Run([&](int share) {
    for (int step = 0; step < count; ++step) {
      take(step, share, Edge(share) + (share > 0 ? step * reach : 0),
           Edge(share + 1) - (share < last ? step * reach : 0));
    }
  });
  const auto fill_in = [&](int share) {
    for (int step = 1; share < last && step < count; ++step)
      take(step, share, Edge(share + 1) - step * reach, Edge(share + 1) + step * reach);
  };
  last > 1 && count > 1 ? crew.Run(fill_in) : fill_in(0);
}

void Bellman::BackUpStates(size_t begin, size_t end, int share, const Field& later, Field& values,
                           DeterministicPolicy& policy, int row) {
  const bool by_action = rewards_.rows() > 1;
  if (stencil_) {
    stencil_->BackUp(
        {rewards_.data(), by_action, mdp_.discount(), later.data(), values.data(), policy.row(row)},
        begin, end);
  } else {
    sparse_->BackUp({rewards_.data(), by_action ? static_cast<size_t>(rewards_.cols()) : 0,
                     later.data(), values.data(), &scratch_(share, 0)},
                    policy, row, begin, end);
  }
  const std::vector<int32_t>& terminals = mdp_.terminals();
  for (auto state = std::ranges::lower_bound(terminals, static_cast<int32_t>(begin));
       state != terminals.end() && std::cmp_less(*state, end); ++state) {
    int action = 0;
    values[*state] = rewards_.col(*state).maxCoeff(&action);
    policy.Set(row, *state, action);
  }
}

}  // namespace ird
