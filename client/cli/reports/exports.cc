#include "client/cli/reports/exports.h"

#include <vector>

#include "client/cli/shell/names.h"
#include "client/cli/shell/output.h"
#include "client/formats/file.h"
#include "client/pictures/pictures.h"

namespace ird::cli {

absl::Status SaveSamples(const std::string& file, const v1::RewardSamples& samples) {
  CsvFile csv(file);
  // Puts an apostrophe, which ReadSamples removes, before a name that would be misread: a number,
  // or one that starts with a hash or an apostrophe.
  std::vector<std::string> names;
  for (const std::string& name : samples.feature_names()) {
    const bool doubtful =
        name.starts_with('\'') || name.starts_with('#') || formats::ParseNumber(name);
    names.push_back(doubtful ? "'" + name : name);
  }
  csv.Write(names);
  const size_t width = samples.feature_names_size();
  for (size_t first = 0; first < static_cast<size_t>(samples.weights_size()); first += width) {
    csv.WriteNumbers({samples.weights().data() + first, width});
  }
  return csv.Close();
}

absl::Status SavePolicy(const std::string& file, const v1::Policy& policy, int width) {
  CsvFile csv(file);
  std::vector<std::string> header = {"step", "state", "action", "probability"};
  if (width > 0) header.insert(header.end(), {"x", "y"});
  csv.Write(header);
  const auto write = [&](int place, int action, double probability) {
    const auto [step, state] = std::div(place, policy.state_count());
    const auto [y, x] = std::div(state, std::max(width, 1));
    const double row[] = {1.0 * step, 1.0 * state, 1.0 * action, probability, 1.0 * x, 1.0 * y};
    csv.WriteNumbers({row, header.size()});
  };
  for (int i = 0; i < policy.actions_size(); ++i) write(i, policy.actions(i), 1);
  for (int i = 0; i < policy.action_probabilities_size(); ++i) {
    const double probability = policy.action_probabilities(i);
    if (probability > 0) write(i / policy.action_count(), i % policy.action_count(), probability);
  }
  return csv.Close();
}

absl::Status SaveWeights(const std::string& file, const v1::Posterior& posterior) {
  std::vector<pictures::Interval> intervals;
  for (const v1::WeightSummary& weight : posterior.weights()) {
    const v1::Spread& spread = weight.spread();
    intervals.push_back(
        {.label = weight.feature(),
         .estimate = {spread.median(), spread.low(), spread.high()},
         .written = weight.has_written() ? std::optional(weight.written()) : std::nullopt,
         .seen = weight.seen()});
  }
  return pictures::SaveIntervals(
      file, "The weights that the designer may have meant: " + ShortName(posterior.name()),
      intervals);
}

}  // namespace ird::cli
