// What a policy is worth: under a posterior, and under the reward that the designer wrote.
#pragma once

#include <memory>
#include <optional>

#include "core/compute/statistics.h"
#include "core/planning/plan.h"

namespace ird {

// Wraps a caller's policy, given either as `probabilities` by step, state and action or as
// `actions` by step and state. A policy with a single step applies at every step. The arrays must
// outlive the result. Refusals name fields of the Policy message.
absl::StatusOr<std::unique_ptr<Policy>> BorrowPolicy(const Mdp& mdp,
                                                     absl::Span<const double> probabilities,
                                                     absl::Span<const int32_t> actions);

struct Score {
  Spread returns;  // The expected return, over the samples.
  double cvar = 0;
  std::optional<FenceReport> fence;
};

absl::StatusOr<Score> ScoreOccupancy(const Mdp& mdp, const RewardModel& model,
                                     const Occupancy& occupancy, const Context& context);

// The newest weight or price that was written for each of `features`, or 0. None if the posterior
// rests on no written weights.
std::optional<Vector> WrittenWeights(const Posterior& posterior, const FeatureTable& features);

// The expected return of the plan that takes `weights` literally.
absl::StatusOr<double> LiteralReturn(const Mdp& mdp, const Vector& weights, const Context& context);

}  // namespace ird
