// The maximum-entropy agent: one backward and one forward sweep give its log partition function
// and, as that function's gradient, its expected feature totals.
#pragma once

#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "core/compute/context.h"
#include "core/compute/matrix.h"
#include "core/mdp/mdp.h"

namespace ird {

struct SweepLayout;
struct SweepBuffers;

// Exact for any scale of reward and any horizon. Not for several threads at once: give each its own
// copy, which shares all but the scratch memory.
class SoftSweep {
 public:
  // For kLanes weight vectors.
  struct Batch {
    LaneValues log_partition;
    LaneMatrix totals;  // Feature by lane.
    LaneValues length;  // The expected total length.
  };

  // For any number of them.
  struct Agents {
    Vector log_partition;
    Matrix totals;  // Agent by feature.
  };

  // Rewards are linear in `features`, which need not be its own.
  static absl::StatusOr<SoftSweep> Create(const Mdp& mdp, const FeatureTable& features,
                                          const Context& context);
  SoftSweep(const SoftSweep& other);
  SoftSweep(SoftSweep&&) noexcept;
  ~SoftSweep();

  // `weights` is feature by lane. The result lasts until the next call, and is NaN if `context`
  // was interrupted.
  const Batch& Run(const LaneMatrix& weights, const Context& context);

  // `weights` is agent by feature. Uses the pool.
  absl::StatusOr<Agents> RunAll(const Matrix& weights, const Context& context) const;

  int64_t work() const;  // The transitions that one sweep follows.

 private:
  SoftSweep(const Mdp& mdp, const FeatureTable& features);

  std::shared_ptr<const SweepLayout> layout_;
  std::unique_ptr<SweepBuffers> buffers_;
  Batch batch_;
};

}  // namespace ird
