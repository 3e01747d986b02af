#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "absl/strings/str_format.h"
#include "base/status.h"
#include "core/mdp/build.h"
#include "core/mdp/checks.h"
#include "core/mdp/horizon.h"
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
  IRD_RETURN_IF_ERROR(CheckEntries(spec.goals, spec.goals.size(), last, "goals", ""));
  IRD_RETURN_IF_ERROR(CheckEntries(spec.terminals, spec.terminals.size(), last, "terminals", ""));
  return CheckColumns(spec.features, spec.state_count, spec.action_count, "features");
}

// Builds the compressed rows. A state with any flag set gets only self-loops, whatever transitions
// `spec` gives it.
absl::StatusOr<SparseTransitions> Compress(const TabularSpec& spec,
                                           const std::vector<uint8_t>& flags,
                                           const Context& context) {
  const size_t size = spec.states.size();
  const auto row_of = [&](size_t i) {
    return static_cast<size_t>(spec.states[i]) * spec.action_count + spec.actions[i];
  };
  const size_t stays = (flags.size() - std::ranges::count(flags, 0)) * spec.action_count;
  if (size + stays > std::numeric_limits<int32_t>::max()) {
    return Invalid("action_count", "with the goals and terminals, it makes over 2^31 transitions");
  }
  // If there are too few entries to fill every row, one of the first size + stays + 1 rows is empty
  // and will be refused, so later rows need no memory.
  const size_t rows =
      std::min(static_cast<size_t>(spec.state_count) * spec.action_count, size + stays + 1);
  IRD_RETURN_IF_ERROR(context.MakeRoom(8 * rows + 28 * size + 12 * stays));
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
  result.next_states.reserve(size + stays);
  result.probabilities.reserve(size + stays);
  for (size_t row = 0, begin = 0; row < rows; begin = ends[row++]) {
    if (row % 4096 == 0) IRD_RETURN_IF_ERROR(context.Check());
    auto outcomes = absl::MakeSpan(entries).subspan(begin, ends[row] - begin);
    std::pair<int32_t, double> stay(row / spec.action_count, 1);
    if (flags[stay.first] != 0) outcomes = {&stay, 1};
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

// A table with no features yet, and a kind for each role.
FeatureTable Roles(const SparseTransitions& transitions, const std::vector<uint8_t>& flags,
                   int action_count) {
  const int state_count = static_cast<int>(flags.size());
  std::vector<int32_t> kinds(state_count);
  for (int state = 0; state < state_count; ++state) {
    const uint32_t* starts = &transitions.row_starts[static_cast<size_t>(state) * action_count];
    const int32_t* next = transitions.next_states.data();
    kinds[state] = std::all_of(next + starts[0], next + starts[action_count],
                               [&](int32_t other) { return other == state; });
    if ((flags[state] & Grid::kGoal) != 0) kinds[state] = 2;
  }
  return {{.values = Matrix(3, 0), .roles = {Role::kGround, Role::kAbsorbing, Role::kGoal}},
          std::move(kinds),
          1};
}

absl::StatusOr<World> Build(const TabularSpec& spec, const Context& context) {
  IRD_RETURN_IF_ERROR(CheckArrays(spec));
  std::vector<uint8_t> flags(spec.state_count);
  for (const int state : spec.goals) flags[state] |= Grid::kGoal;
  for (const int state : spec.terminals) flags[state] |= Grid::kTerminal;
  IRD_ASSIGN_OR_RETURN(SparseTransitions transitions, Compress(spec, flags, context));
  IRD_ASSIGN_OR_RETURN(std::vector<Outcome> starts, Starts(spec.initial_distribution));
  IRD_ASSIGN_OR_RETURN(
      FeatureTable features,
      Roles(transitions, flags, spec.action_count).Plus(spec.features, "features", context));
  const Mdp given(std::move(transitions), spec.action_count, std::move(starts), std::move(features),
                  spec.horizon, std::move(flags));
  IRD_ASSIGN_OR_RETURN(Mdp mdp, WithDefaultHorizon(given.Discounted(spec.discount), context));
  return World(std::move(mdp));
}

}  // namespace

absl::StatusOr<World> BuildWorld(const TabularSpec& spec, const Context& context) {
  IRD_RETURN_IF_ERROR(CheckDuration(spec.horizon, spec.discount));
  if (spec.horizon == 0 && spec.discount == 1 && spec.goals.empty() && spec.terminals.empty()) {
    return Invalid("horizon",
                   "0 is not a horizon, and nothing else ends an episode: give one, or a discount, "
                   "goals or terminals");
  }
  return Within("tabular", Build(spec, context));
}

}  // namespace ird
