// Checks of numbers and names that come from outside. Each refusal names `field`.
#pragma once

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "core/mdp/features.h"
#include "core/mdp/grid.h"

namespace ird {

enum class Gaps { kRefused, kAllowed };  // Whether NaN may stand for no data.

// Finite, and within kMaxMagnitude.
absl::Status CheckNumber(double value, absl::string_view field);
absl::Status CheckNumbers(absl::Span<const double> values, absl::string_view field,
                          Gaps gaps = Gaps::kRefused);
absl::Status CheckPositive(double value, absl::string_view field);
absl::Status CheckFraction(double value, absl::string_view field);
absl::Status CheckRange(int64_t value, int64_t least, int64_t most, absl::string_view field);
absl::Status CheckFrame(const MapFrame& frame);  // Refusals name fields within `frame`.

// Not empty, within kMaxNameLength, and free of control characters.
absl::Status CheckFeatureName(absl::string_view name, absl::string_view field);
absl::Status CheckNamedValues(const NamedValues& values, absl::string_view field);

// `values` in the order of `names`, with 0 for those left out. Refuses any other name.
absl::StatusOr<Vector> AlignByName(const NamedValues& values, const std::vector<std::string>& names,
                                   absl::string_view field);

// Refuses `name` if it is not among `names` but looks like a typo for one of them.
absl::Status CheckNoTypo(const std::string& name, const std::vector<std::string>& names,
                         absl::string_view field);

// The columns must have valid, distinct names. Each column, like a table, must have a valid number
// per state, or per state and action.
absl::Status CheckColumns(absl::Span<const FeatureColumn> columns, int states, int actions,
                          absl::string_view field, Gaps gaps = Gaps::kRefused);
absl::Status CheckTable(absl::Span<const double> values, int states, int actions,
                        absl::string_view field, Gaps gaps = Gaps::kRefused);

}  // namespace ird
