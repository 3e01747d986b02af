#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "absl/strings/str_format.h"
#include "base/status.h"
#include "core/mdp/build.h"
#include "core/mdp/checks.h"
#include "core/mdp/limits.h"

namespace ird {
namespace {

// Wide enough for probabilities that were once single precision.
constexpr double kSumTolerance = 1e-6;

template <typename Number>
absl::Status CheckEntries(absl::Span<const Number> values, size_t size, double most,
                          absl::string_view field, absl::string_view sized_like) {
  if (values.size() != size) {
    return Invalid(field, "there are ", values.size(), " entries, but ", sized_like, " asks for ",
                   size);
  }
  const double slack = std::is_integral_v<Number> ? 0 : kSumTolerance;
  const auto* bad =
      std::ranges::find_if_not(values, [&](double x) { return x >= 0 && x <= most + slack; });
  if (bad == values.end()) return absl::OkStatus();
  return Invalid(absl::StrCat(field, "[", bad - values.begin(), "]"), *bad,
                 " is not between 0 and ", static_cast<int64_t>(most));
}

absl::Status CheckArrays(const TabularSpec& spec) {
  IRD_RETURN_IF_ERROR(CheckRange(spec.state_count, 1, kMaxStates, "state_count"));
  IRD_RETURN_IF_ERROR(CheckRange(spec.action_count, 1, kMaxActions, "action_count"));
  const size_t size = spec.states.size();
  const int last = spec.state_count - 1;
  IRD_RETURN_IF_ERROR(CheckEntries(spec.states, size, last, "states", "states"));
  IRD_RETURN_IF_ERROR(CheckEntries(spec.actions, size, spec.action_count - 1, "actions", "states"));
  IRD_RETURN_IF_ERROR(CheckEntries(spec.next_states, size, last, "next_states", "states"));
  IRD_RETURN_IF_ERROR(CheckEntries(spec.probabilities, size, 1, "probabilities", "states"));
  IRD_RETURN_IF_ERROR(CheckEntries(spec.initial_distribution, spec.state_count, 1,
                                   "initial_distribution", "state_count"));
  return CheckColumns(spec.features, spec.state_count, spec.action_count, "features");
}

absl::StatusOr<SparseTransitions> Compress(const TabularSpec& spec, const Context& context) {
  const size_t size = spec.states.size();
  const auto row_of = [&](size_t i) {
    return static_cast<size_t>(spec.states[i]) * spec.action_count + spec.actions[i];
  };
  // With too few entries, one of the first size + 1 rows is empty: no more need be allocated.
  const size_t rows = std::min(static_cast<size_t>(spec.state_count) * spec.action_count, size + 1);
  IRD_RETURN_IF_ERROR(context.MakeRoom(8 * rows + 28 * size));
  std::vector<uint32_t> ends(rows + 1);
  for (size_t i = 0; i < size; ++i) {
    if (row_of(i) < rows) ++ends[row_of(i) + 1];
  }
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<std::pair<int32_t, double>> entries(size);
  for (size_t i = 0; i < size; ++i) {
    if (row_of(i) < rows) entries[ends[row_of(i)]++] = {spec.next_states[i], spec.probabilities[i]};
  }

  SparseTransitions result{.row_starts = {0}};
  result.row_starts.reserve(rows + 1);
  result.next_states.reserve(size);
  result.probabilities.reserve(size);
  for (size_t row = 0, begin = 0; row < rows; begin = ends[row++]) {
    if (row % 4096 == 0) IRD_RETURN_IF_ERROR(context.Check());
    const auto outcomes = absl::MakeSpan(entries).subspan(begin, ends[row] - begin);
    double sum = 0;
    for (const auto& outcome : outcomes) sum += outcome.second;
    if (std::abs(sum - 1) > kSumTolerance) {
      return Invalid("probabilities",
                     absl::StrFormat("those of state %d, action %d sum to %.9g, not 1",
                                     row / spec.action_count, row % spec.action_count, sum));
    }
    std::ranges::sort(outcomes);
    int previous = -1;
    for (const auto& [state, probability] : outcomes) {
      if (probability == 0) continue;
      if (std::exchange(previous, state) != state) {
        result.next_states.push_back(state);
        result.probabilities.push_back(0);
      }
      result.probabilities.back() += probability / sum;
    }
    result.row_starts.push_back(result.next_states.size());
  }
  return result;
}

absl::StatusOr<std::vector<Outcome>> Starts(absl::Span<const double> distribution) {
  const double sum = std::accumulate(distribution.begin(), distribution.end(), 0.0);
  if (std::abs(sum - 1) > kSumTolerance) {
    return Invalid("initial_distribution", absl::StrFormat("it sums to %.9g, not 1", sum));
  }
  std::vector<Outcome> starts;
  for (int state = 0; state < std::ssize(distribution); ++state) {
    if (distribution[state] > 0) starts.push_back({state, distribution[state] / sum});
  }
  return starts;
}

// A table with no features yet, whose two kinds tell absorbing states from the others.
FeatureTable Roles(const SparseTransitions& transitions, int state_count, int action_count) {
  std::vector<int32_t> kinds(state_count);
  for (int state = 0; state < state_count; ++state) {
    const uint32_t* starts = &transitions.row_starts[static_cast<size_t>(state) * action_count];
    const int32_t* next = transitions.next_states.data();
    kinds[state] = std::all_of(next + starts[0], next + starts[action_count],
                               [&](int32_t other) { return other == state; });
  }
  return {
      {.values = Matrix(2, 0), .roles = {Role::kGround, Role::kAbsorbing}}, std::move(kinds), 1};
}

absl::StatusOr<World> Build(const TabularSpec& spec, const Context& context) {
  IRD_RETURN_IF_ERROR(CheckArrays(spec));
  IRD_ASSIGN_OR_RETURN(SparseTransitions transitions, Compress(spec, context));
  IRD_ASSIGN_OR_RETURN(std::vector<Outcome> starts, Starts(spec.initial_distribution));
  IRD_ASSIGN_OR_RETURN(FeatureTable features,
                       Roles(transitions, spec.state_count, spec.action_count)
                           .Plus(spec.features, "features", context));
  return World(Mdp(std::move(transitions), spec.action_count, std::move(starts),
                   std::move(features), spec.horizon));
}

}  // namespace

absl::StatusOr<World> BuildWorld(const TabularSpec& spec, const Context& context) {
  IRD_RETURN_IF_ERROR(CheckRange(spec.horizon, 1, kMaxHorizon, "horizon"));
  return Within("tabular", Build(spec, context));
}

}  // namespace ird
