#include "core/inference/sampler.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/str_format.h"
#include "base/status.h"
#include "core/inference/diagnostics.h"
#include "core/inference/refit.h"

namespace ird {
namespace {

constexpr double kMostRHat = 1.01;
constexpr double kLeastEffectiveShare = 0.4;
// A divergence marks a region that the steps cannot explore, often in the tail that CVaR uses.
constexpr double kMostDivergentShare = 0.01;
// In shorter chains than this, chance alone lifts R-hat over its limit.
constexpr int kLeastLength = 128;
constexpr int kMostThinning = 32;
constexpr int kMostRefits = 8;
// Warm-up ends once a refit rescales no direction by this factor or more.
constexpr double kSettledChange = 1.6;

int BatchCount(int sample_count) { return 2 * std::clamp(sample_count / 4000, 1, 4); }
int Even(int count) { return count + count % 2; }

}  // namespace

Sampler::Sampler(const Density& density, const std::optional<Jumps>& jumps, const Gaussian& fit,
                 const InferenceOptions& options, const Context& context,
                 const ProgressCallback& progress)
    : context_(context),
      progress_(progress),
      sample_count_(options.sample_count),
      frame_(std::make_shared<Frame>(fit, Frame::Flags::Zero(fit.root.cols()))),
      batches_(BatchCount(options.sample_count)),
      kept_(batches_.size()) {
  context.ParallelFor(static_cast<int>(batches_.size()), [&](int batch) {
    batches_[batch].emplace(density, jumps, frame_, options.seed, batch, context);
  });
}

absl::Status Sampler::Move(int iterations, bool adapt,
                           absl::FunctionRef<void(int batch, int iteration)> after) {
  context_.ParallelFor(static_cast<int>(batches_.size()), [&](int batch) {
    for (int i = 0; i < iterations && context_.Check().ok(); ++i) {
      batches_[batch]->Move(adapt);
      after(batch, i);
    }
  });
  iterations_ += iterations;
  if (adapt) {
    // Give all the batches the same tuning, so that they take equally long.
    Tuning mean{.step = 1};
    for (auto& batch : batches_) {
      mean.step *= std::pow(batch->tuning().step, 1.0 / batches_.size());
      mean.typical_force += batch->tuning().typical_force / batches_.size();
    }
    for (auto& batch : batches_) batch->tuning() = mean;
  }
  return context_.Check();
}

absl::StatusOr<double> Sampler::Refit(int iterations) {
  const int skipped = iterations / 5, length = iterations - skipped;
  Matrix positions(length * chain_count(), frame_->fit.root.cols()), gradients = positions;
  IRD_RETURN_IF_ERROR(Move(iterations, true, [&](int batch, int iteration) {
    Chains& chains = *batches_[batch];
    if (iteration < skipped) return chains.RescueStragglers();
    const int row = (batch * length + iteration - skipped) * kLanes;
    positions.middleRows(row, kLanes) = chains.positions().transpose();
    gradients.middleRows(row, kLanes) = chains.gradients().transpose();
  }));
  const ird::Refit refit = RefitToDraws(positions, gradients);
  frame_ = std::make_shared<Frame>(
      Gaussian{.mean = frame_->fit.mean + frame_->fit.root * refit.mean,
               .root = Multiply(frame_->fit.root, refit.root)},
      refit.change < kSettledChange ? refit.gaussian : Frame::Flags::Zero(refit.gaussian.size()));
  context_.ParallelFor(static_cast<int>(batches_.size()), [&](int batch) {
    LaneMatrix moved;
    Multiply(refit.inverse_root, batches_[batch]->positions().colwise() - refit.mean, moved);
    batches_[batch]->Reframe(frame_, moved);
  });
  return refit.change;
}

absl::Status Sampler::WarmUp() {
  int iterations = 15;
  for (int round = 0; round < kMostRefits; ++round, iterations += iterations / 3) {
    Report(Progress::Phase::kWarmingUp, 2 * iterations + kLeastLength);
    IRD_ASSIGN_OR_RETURN(const double change, Refit(iterations));
    if (change < kSettledChange) break;
  }
  return Move(15, true, [](int /*batch*/, int /*iteration*/) {});
}

absl::Status Sampler::Extend(int length) {
  // Run in pieces only so that progress can be reported.
  const int piece = progress_ ? std::max(16, length / 16) : length;
  for (int have = 0; (have = static_cast<int>(kept_[0].size())) < length;) {
    Report(Progress::Phase::kSampling, (length - have) * thinning_);
    IRD_RETURN_IF_ERROR(
        Move(std::min(piece, length - have) * thinning_, false, [&](int batch, int i) {
          if ((i + 1) % thinning_ == 0) kept_[batch].push_back(batches_[batch]->weights());
        }));
  }
  return absl::OkStatus();
}

void Sampler::Thin() {
  thinning_ *= 2;
  for (std::vector<LaneMatrix>& draws : kept_) {
    for (size_t i = 0; i < draws.size() / 2; ++i) draws[i] = std::move(draws[2 * i + 1]);
    draws.resize(draws.size() / 2);
  }
}

Matrix Sampler::Collect() const {
  const Eigen::Index length = std::ssize(kept_[0]);
  Matrix draws(chain_count() * length, frame_->fit.mean.size());
  for (int chain = 0; chain < chain_count(); ++chain) {
    for (Eigen::Index i = 0; i < length; ++i) {
      draws.row(chain * length + i) = kept_[chain / kLanes][i].col(chain % kLanes);
    }
  }
  return draws;
}

absl::StatusOr<Matrix> Sampler::Sample() {
  const int least = Even(std::max(kLeastLength, (sample_count_ - 1) / chain_count() + 1));
  bool refitted = false;
  for (int length = least;; length = std::min(Even(length + least / 3), 2 * least)) {
    IRD_RETURN_IF_ERROR(Extend(length));
    // For the draws, and the copies that the diagnostics rank.
    IRD_RETURN_IF_ERROR(context_.MakeRoom(sizeof(double) * chain_count() * length *
                                          (frame_->fit.mean.size() + 8 * context_.threads())));
    Matrix draws = Collect();
    diagnostics_ = Diagnose(draws, chain_count(), context_);
    for (auto& batch : batches_) {
      divergences_ += batch->TakeDivergences();
      diagnostics_.gradient_count += batch->gradient_count();
    }
    diagnostics_.divergences = divergences_;
    const bool diverges = divergences_ > kMostDivergentShare * thinning_ * draws.rows();
    const double effective = std::min(diagnostics_.min_effective_sample_size,
                                      diagnostics_.min_tail_effective_sample_size);
    if (!diverges && diagnostics_.max_r_hat < kMostRHat &&
        effective >= kLeastEffectiveShare * sample_count_) {
      return draws;
    }
    if (!diverges && length < 2 * least) continue;
    if (thinning_ == kMostThinning || std::isnan(diagnostics_.max_r_hat)) break;
    // Thinning keeps memory and the reply the same size, however long the chains must run.
    Thin();
    length = least;
    // With R-hat this high, a poor fit is a likelier cause than short chains.
    const bool refit = !refitted && diagnostics_.max_r_hat > 1.03;
    if (!refit && !diverges) continue;
    for (auto& kept : kept_) kept.clear();
    divergences_ = 0;
    if (refit) {
      refitted = true;
      IRD_RETURN_IF_ERROR(Refit(2 * kLeastLength).status());
      IRD_RETURN_IF_ERROR(WarmUp());
    }
    for (auto& batch : batches_) batch->tuning().step *= diverges ? 0.5 : 1;
  }
  return Because(
      "NOT_CONVERGED",
      absl::FailedPreconditionError(absl::StrFormat(
          "the chains did not converge in %d iterations: R-hat is %.3f (it must be under %g), the "
          "effective sample size %.0f, and %.0f in the tails (both must be at least %.0f), and %d "
          "trajectories diverged. Lower options.beta, narrow options.prior, or bring the features "
          "to "
          "similar scales",
          iterations_, diagnostics_.max_r_hat, kMostRHat, diagnostics_.min_effective_sample_size,
          diagnostics_.min_tail_effective_sample_size, kLeastEffectiveShare * sample_count_,
          diagnostics_.divergences)));
}

void Sampler::Report(Progress::Phase phase, int iterations_left) const {
  if (!progress_) return;
  Progress report{.phase = phase,
                  .fraction = static_cast<double>(iterations_) / (iterations_ + iterations_left)};
  if (diagnostics_.gradient_count > 0) report.diagnostics = diagnostics_;
  progress_(report);
}

}  // namespace ird
