// Reads rewards: weights, tables, and samples of weights that were inferred elsewhere.
#pragma once

#include <filesystem>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "client/formats/file.h"
#include "ird/v1/posterior.pb.h"
#include "ird/v1/reward.pb.h"

namespace ird::formats {

// "dirt=-1,grass=-3", or else, where `text` has no '=', the path of a YAML or JSON mapping from
// features to weights.
absl::StatusOr<v1::Weights> ReadWeights(absl::string_view text, const FileReader& read = ReadFile);

// A YAML or JSON list of such mappings, as for alternative proxies.
absl::StatusOr<std::vector<v1::Weights>> ReadWeightsList(const std::filesystem::path& file,
                                                         const FileReader& read = ReadFile);

// A .npy array, a CSV file or nested YAML or JSON lists, flattened row by row.
absl::StatusOr<v1::RewardTable> ReadRewardTable(const std::filesystem::path& file,
                                                const FileReader& read = ReadFile);

// A CSV file with the features' names above a row for each sample.
absl::StatusOr<v1::RewardSamples> ReadSamples(const std::filesystem::path& file,
                                              const FileReader& read = ReadFile);

}  // namespace ird::formats
