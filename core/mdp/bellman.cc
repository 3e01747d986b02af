#include "core/mdp/bellman.h"

#include <algorithm>

namespace ird {
namespace {

// About two microseconds of work. With less, the threads' meeting costs more than it saves.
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

void Bellman::BackUp(Crew& crew, const Field& later, Field& values, DeterministicPolicy& policy,
                     int step) {
  const bool by_action = rewards_.rows() > 1;
  const size_t block = stencil_ ? DeterministicPolicy::kBlock : SparseBackup::kBlock;
  const size_t blocks = (mdp_.state_count() + block - 1) / block;
  const auto edge = [&](int share) { return blocks * share / threads() * block; };
  crew.Run([&](int share) {
    if (stencil_) {
      stencil_->BackUp({rewards_.data(), by_action, mdp_.discount(), later.data(), values.data(),
                        policy.row(step)},
                       edge(share), edge(share + 1));
    } else {
      sparse_->BackUp({rewards_.data(), by_action ? static_cast<size_t>(rewards_.cols()) : 0,
                       later.data(), values.data(), &scratch_(share, 0)},
                      policy, step, edge(share), edge(share + 1));
    }
  });
  for (const int state : mdp_.terminals()) {
    int action = 0;
    values[state] = rewards_.col(state).maxCoeff(&action);
    policy.Set(step, state, action);
  }
}

}  // namespace ird
