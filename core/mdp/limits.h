// The largest problems that the core takes. docs/limits.md gives them to users.
#pragma once

#include <cstdint>

namespace ird {

inline constexpr int kMaxStates = 1 << 26;
inline constexpr int kMaxActions = 1 << 16;
inline constexpr int kMaxHorizon = 1'000'000;
inline constexpr int kMaxFeatures = 2000;
inline constexpr int kMaxNameLength = 200;
// Distinct feature vectors times features: 2 GiB of doubles.
inline constexpr int64_t kMaxFeatureValues = int64_t{1} << 28;
// States times horizon: a policy takes a byte or two for each.
inline constexpr int64_t kMaxStateSteps = int64_t{1} << 32;
// The largest magnitude of a feature, weight or reward, so that no product or sum of squares
// overflows.
inline constexpr double kMaxMagnitude = 1e50;

}  // namespace ird
