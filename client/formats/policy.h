// Reads a policy that was made elsewhere.
#pragma once

#include <filesystem>

#include "absl/status/statusor.h"
#include "client/formats/file.h"
#include "ird/v1/plan.pb.h"

namespace ird::formats {

// A CSV file with the columns state and action, and perhaps step and probability. Or an array: of
// probabilities by (step,) state and action, or of actions by (step and) state.
absl::StatusOr<v1::Policy> ReadPolicy(const std::filesystem::path& file, int state_count,
                                      int action_count, const FileReader& read = ReadFile);

}  // namespace ird::formats
