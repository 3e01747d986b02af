// Limits on the size of a computation, checked before it starts. docs/limits.md lists them for
// users.
#pragma once

#include <cstdint>

#include "absl/status/statusor.h"
#include "core/mdp/world.h"

namespace ird::server {

inline constexpr int kMaxMessageBytes = 256 << 20;
inline constexpr int kMaxPolicyBytes = 240 << 20;  // Leaves room for the rest of a reply.

inline constexpr int kMaxObservations = 1000;  // Of one posterior.

// In transitions times horizon. A plan makes a few sweeps, and inference thousands.
inline constexpr int64_t kMaxPlanWork = 1'000'000'000'000;
inline constexpr int64_t kMaxInferenceWork = 2'000'000'000;

// Returns the world's MDP, unless it has no episodes or one sweep of it is more work than `most`.
absl::StatusOr<Mdp> AdmitEpisodes(const World& world, int64_t most = kMaxPlanWork);

}  // namespace ird::server
