// Runs batches of chains on the pool: warm-up, then sampling until the diagnostics hold.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "core/inference/hmc.h"
#include "core/inference/options.h"

namespace ird {

// The batches synchronise only between rounds, so the draws do not depend on the number of threads.
class Sampler {
 public:
  Sampler(const Density& density, const std::optional<Jumps>& jumps, const Gaussian& fit,
          const InferenceOptions& options, const Context& context,
          const ProgressCallback& progress);

  absl::Status WarmUp();

  // Returns draws that pass the diagnostics, one per row, chain after chain.
  absl::StatusOr<Matrix> Sample();

  int chain_count() const { return static_cast<int>(batches_.size()) * kLanes; }
  const Diagnostics& diagnostics() const { return diagnostics_; }

 private:
  absl::Status Move(int iterations, bool adapt,
                    absl::FunctionRef<void(int batch, int iteration)> after);
  // Runs the chains, refits the frame to their draws, and returns Refit::change.
  absl::StatusOr<double> Refit(int iterations);
  // Runs until each chain has kept `length` draws.
  absl::Status Extend(int length);
  void Thin();
  Matrix Collect() const;
  void Report(Progress::Phase phase, int iterations_left) const;

  const Context& context_;
  const ProgressCallback& progress_;
  int sample_count_;
  std::shared_ptr<const Frame> frame_;
  std::vector<std::optional<Chains>> batches_;
  std::vector<std::vector<LaneMatrix>> kept_;  // By batch and draw.
  int thinning_ = 1;
  int64_t iterations_ = 0;
  int divergences_ = 0;  // Counted since the first draw that is kept.
  Diagnostics diagnostics_;
};

}  // namespace ird
