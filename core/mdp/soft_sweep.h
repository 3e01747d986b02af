// The maximum-entropy agent (Ziebart et al. 2008; Ziebart, Bagnell and Dey 2010). A backward sweep
// gives its log partition function, and a forward sweep gives that function's gradient, which is
// the agent's expected feature totals.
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

// Exact for any scale of reward and any horizon. Not thread-safe: give each thread its own copy.
// Copies share everything but the scratch memory.
class SoftSweep {
 public:
  // The results for kLanes weight vectors.
  struct Batch {
    LaneValues log_partition;
    LaneMatrix totals;  // Feature by lane.
    LaneValues length;  // The expected total length.
  };

  // The results for any number of weight vectors.
  struct Agents {
    Vector log_partition;
    Matrix totals;  // Agent by feature.
  };

  // Rewards are linear in `features`, which may differ from mdp.features().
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
