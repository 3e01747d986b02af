#include "core/mdp/mdp.h"

#include <algorithm>
#include <numbers>
#include <utility>

#include "base/status.h"
#include "core/mdp/checks.h"
#include "core/mdp/limits.h"

namespace ird {
namespace {

constexpr int64_t kHorizonPerMove = 8;

}  // namespace

Mdp::Mdp(SparseTransitions transitions, std::vector<double> action_lengths,
         std::vector<Outcome> initial, FeatureTable features, int horizon)
    : dynamics_(std::move(transitions)),
      lengths_(std::move(action_lengths)),
      initial_(std::move(initial)),
      features_(std::move(features)),
      state_count_(static_cast<int>((sparse()->row_starts.size() - 1) / lengths_.size())),
      horizon_(horizon) {}

Mdp::Mdp(Grid cells, std::optional<Cell> start, FeatureTable features, int horizon)
    : dynamics_(std::move(cells)),
      lengths_(4, 1.0),
      features_(std::move(features)),
      state_count_(grid()->cell_count()),
      horizon_(horizon) {
  lengths_.resize(grid()->action_count(), std::numbers::sqrt2);
  if (!start) return;
  initial_.push_back({.state = grid()->StateOf(*start), .probability = 1});
  if (horizon == 0 && grid()->Has(Grid::kGoal)) {
    const auto farthest = std::ssize(FindReach(*this, state_count_).ends) - 1;
    horizon_ = std::clamp<int64_t>(kHorizonPerMove * farthest, 1, kMaxHorizon);
  }
}

bool Mdp::is_deterministic() const {
  if (grid() != nullptr) return grid()->options().slip == 0;
  return sparse()->next_states.size() + 1 == sparse()->row_starts.size();
}

absl::Status Mdp::CheckEpisodic() const {
  if (is_site()) {
    return absl::FailedPreconditionError(
        "a grid with no goal and no horizon is a site, which has no episodes: give it a goal or a "
        "horizon, or ask for a route");
  }
  if (initial_.empty()) {
    return absl::FailedPreconditionError("grid.start is not set, and an episode needs it");
  }
  if (int64_t{state_count_} * horizon_ > kMaxStateSteps) {
    return absl::ResourceExhaustedError(absl::StrCat(
        state_count_, " states times a horizon of ", horizon_, " is over the limit of ",
        kMaxStateSteps, ": shorten the horizon, or ask for a route, which needs none"));
  }
  return absl::OkStatus();
}

int64_t Mdp::transition_count() const {
  if (sparse() != nullptr) return std::ssize(sparse()->next_states);
  return int64_t{state_count_} * action_count() * (is_deterministic() ? 1 : 3);
}

int64_t Mdp::bytes() const {
  const int64_t dynamics = grid() != nullptr
                               ? int64_t{2} * state_count_
                               : 4 * std::ssize(sparse()->row_starts) + 12 * transition_count();
  return dynamics + 16 * std::ssize(initial_) + 4 * std::ssize(features_.kinds()) +
         8 * (features_.rows().size() + features_.kind_count());
}

Reach FindReach(const Mdp& mdp, int most_moves) {
  Reach reach;
  std::vector<uint8_t> found(mdp.state_count());
  const auto add = [&](int state, double /*probability*/) {
    if (std::exchange(found[state], 1) == 0) reach.states.push_back(state);
  };
  for (const Outcome& start : mdp.initial()) add(start.state, start.probability);
  for (int next = 0; next < std::ssize(reach.states);) {
    reach.ends.push_back(static_cast<int32_t>(reach.states.size()));
    if (std::ssize(reach.ends) > most_moves) break;
    for (; next < reach.ends.back(); ++next) {
      for (int action = 0; action < mdp.action_count(); ++action) {
        mdp.ForEachOutcome(reach.states[next], action, add);
      }
    }
  }
  return reach;
}

absl::StatusOr<RewardTable> TabulateReward(const Mdp& mdp, const LiteralReward& reward) {
  if (const auto* named = std::get_if<NamedValues>(&reward)) {
    IRD_ASSIGN_OR_RETURN(const Vector weights, mdp.features().Align(*named, "weights.values"));
    return mdp.features().Tabulate(mdp.features().rows() * weights);
  }
  const auto& values = std::get<std::vector<double>>(reward);
  IRD_RETURN_IF_ERROR(CheckTable(values, mdp.state_count(), mdp.action_count(), "table.values"));
  return RewardTable{.values = values,
                     .stride = static_cast<int>(values.size() / mdp.state_count())};
}

}  // namespace ird
