#include "client/formats/policy.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/match.h"
#include "client/formats/csv.h"

namespace ird::formats {
namespace {

constexpr int64_t kMostEntries = 30'000'000;  // As many doubles as a request can hold.

bool IsIndex(double value, int64_t count) {
  return value >= 0 && value < count && value == std::trunc(value);
}

absl::StatusOr<v1::Policy> FromRows(const std::filesystem::path& file,
                                    const std::vector<std::string>& header, const Array& rows,
                                    int states, int actions) {
  const auto column = [&](absl::string_view name) {
    return std::ranges::find_if(
               header, [&](const std::string& one) { return absl::EqualsIgnoreCase(one, name); }) -
           header.begin();
  };
  const int64_t width = std::ssize(header), step_at = column("step"), state_at = column("state"),
                action_at = column("action"), chance_at = column("probability");
  if (state_at == width || action_at == width)
    return Invalid(Place(file), "needs the columns state and action");
  v1::Policy policy;
  auto& chances = *policy.mutable_action_probabilities();
  for (int64_t i = 0; i < rows.shape[0]; ++i) {
    const double* row = &rows.values[i * width];
    const double step = step_at < width ? row[step_at] : 0;
    if (!IsIndex(step, kMostEntries / states / actions) || !IsIndex(row[state_at], states) ||
        !IsIndex(row[action_at], actions)) {
      return Invalid(Place(file), "row ", i + 1, " has step ", step, ", state ", row[state_at],
                     " and action ", row[action_at], ", but the world has ", states, " states and ",
                     actions, " actions, and a policy at most ", kMostEntries, " entries");
    }
    chances.Resize(std::max<int>(chances.size(), (step + 1) * states * actions), 0);
    chances[static_cast<int>((step * states + row[state_at]) * actions + row[action_at])] +=
        chance_at < width ? row[chance_at] : 1;
  }
  return policy;
}

}  // namespace

absl::StatusOr<v1::Policy> ReadPolicy(const std::filesystem::path& file, int state_count,
                                      int action_count, const FileReader& read) {
  if (state_count < 1 || action_count < 1)
    return Invalid(Place(file), "the world has no states or no actions");
  IRD_ASSIGN_OR_RETURN(std::string bytes, read(file));
  if (HasExtension(file, ".csv")) {
    std::vector<std::string> header;
    const absl::StatusOr<Array> rows = ParseCsv(file, bytes, Gaps::kRefused, &header);
    if (!header.empty() && !ParseNumber(header.front())) {
      IRD_RETURN_IF_ERROR(rows.status());
      return FromRows(file, header, *rows, state_count, action_count);
    }
  }
  IRD_ASSIGN_OR_RETURN(
      const Array array,
      ReadArrayFile(file, [&](const std::filesystem::path& /*file*/) { return std::move(bytes); }));
  v1::Policy policy;
  const size_t axes = array.shape.size();
  if (axes >= 2 && array.shape[axes - 2] == state_count && array.shape[axes - 1] == action_count) {
    policy.mutable_action_probabilities()->Add(array.values.begin(), array.values.end());
    return policy;
  }
  for (const double action : array.values) {
    if (!IsIndex(action, action_count)) {
      return Invalid(Place(file), "has the shape ", ShapeText(array.shape),
                     ", so it holds actions, but ", action, " is not one from 0 to ",
                     action_count - 1, "; probabilities have the shape ",
                     ShapeText({state_count, action_count}));
    }
    policy.add_actions(static_cast<int>(action));
  }
  return policy;
}

}  // namespace ird::formats
