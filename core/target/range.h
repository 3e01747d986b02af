// The expected totals that policies can reach.
#pragma once

#include "absl/status/statusor.h"
#include "core/compute/context.h"
#include "core/mdp/mdp.h"
#include "core/mdp/value_iteration.h"
#include "core/target/quantity.h"

namespace ird {

class TotalRange {
 public:
  static absl::StatusOr<TotalRange> Of(const Mdp& mdp, const Quantity& quantity,
                                       const Context& context);

  // The two ends, each with a policy that reaches it.
  const Optimum& lowest() const { return lowest_; }
  const Optimum& highest() const { return highest_; }
  double width() const { return highest_.value - lowest_.value; }
  // The largest difference between two rewards that an episode can meet.
  double step_width() const { return step_width_; }

  // How far two computations of a total near `total` may differ by rounding alone.
  double Rounding(double total) const;

  // The nearest total within the range, or OUT_OF_RANGE if that is more than rounding away.
  absl::StatusOr<double> Admit(double target) const;

 private:
  Optimum lowest_;
  Optimum highest_;
  double step_width_ = 0;
  double relative_rounding_ = 0;
  double least_rounding_ = 0;
};

}  // namespace ird
