#include "client/formats/outcomes.h"

#include <cmath>

#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"

namespace ird::formats {
namespace {

// How far probabilities may be from summing to 1. This allows for single-precision tables, which
// some Gymnasium users have.
constexpr double kRounding = 1e-6;

}  // namespace

absl::StatusOr<double> ReadProbability(Node node) {
  const std::vector<absl::string_view> parts =
      absl::StrSplit(node.As<absl::string_view>().value_or(""), absl::MaxSplits('/', 1));
  const std::optional<double> above = ParseNumber(parts[0]);
  const std::optional<double> below = parts.size() == 2 ? ParseNumber(parts[1]) : 1;
  if (!above || !below || *below <= 0 || *above < 0 || *above > *below * (1 + kRounding)) {
    return node.Expected("a probability from 0 to 1");
  }
  return *above / *below;
}

absl::Status CheckSum(const std::vector<Outcome>& outcomes, Node source,
                      absl::string_view subject) {
  double sum = 0;
  for (const Outcome& outcome : outcomes) sum += outcome.probability;
  if (std::abs(sum - 1) <= kRounding) return absl::OkStatus();
  return Invalid(source.place(),
                 absl::StrFormat("the probabilities of %s sum to %.9g, not 1", subject, sum));
}

void AddTransitions(int state, int action, const std::vector<Outcome>& outcomes,
                    v1::Tabular& tabular) {
  for (const Outcome& outcome : outcomes) {
    tabular.add_states(state);
    tabular.add_actions(action);
    tabular.add_next_states(outcome.state);
    tabular.add_probabilities(outcome.probability);
  }
}

}  // namespace ird::formats
