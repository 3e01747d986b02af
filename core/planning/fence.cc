#include "core/planning/fence.h"

#include <algorithm>
#include <cmath>

namespace ird {
namespace {

bool IsWall(const Mdp& mdp, int state) {
  return mdp.grid() != nullptr && mdp.grid()->Is(state, Grid::kBlocked);
}

bool AnyInUse(const Mdp& mdp, const std::vector<uint8_t>& kinds) {
  for (int kind = 0; kind < std::ssize(kinds); ++kind) {
    if (kinds[kind] != 0 && mdp.features().counts()[kind] > 0) return true;
  }
  return false;
}

// The horizon times the range of the step rewards, from the worst familiar one to the best of all.
double PriceOfTouch(const Mdp& mdp, const RewardTable& touches, const RewardTable& lowest,
                    const RewardTable& highest) {
  const int stride = std::max(touches.stride, lowest.stride);
  const double longest = std::ranges::max(mdp.lengths());
  double least = HUGE_VAL, most = -HUGE_VAL;
  for (int state = 0; state < mdp.state_count(); ++state) {
    if (IsWall(mdp, state)) continue;
    for (int action = 0; action < stride; ++action) {
      const double low = lowest.at(state, action), high = highest.at(state, action);
      most = std::max({most, high, high * longest});
      if (touches.at(state, action) == 0) least = std::min({least, low, low * longest});
    }
  }
  return mdp.horizon() * (most > least ? most - least : std::max(std::abs(most), 1.0));
}

}  // namespace

Fence::Fence(const Mdp& mdp, const std::vector<uint8_t>& unfamiliar) : mdp_(mdp) {
  const Grid* grid = mdp.grid();
  const bool any_unfamiliar = AnyInUse(mdp, unfamiliar);
  const bool any_keep_out = grid != nullptr && grid->Has(Grid::kKeepOut);
  if (!any_unfamiliar && !any_keep_out) return;
  Vector by_kind = Vector::Zero(mdp.features().kind_count());
  std::ranges::copy(unfamiliar, by_kind.begin());
  touches_ = mdp.features().Tabulate(by_kind);
  final_touches_.resize(mdp.state_count());
  if (any_unfamiliar) {
    for (const int state : UnfamiliarStates(mdp, unfamiliar)) final_touches_[state] = 1;
    if (grid != nullptr && grid->options().diagonal) AddCorners();
  }
  // The moves themselves keep a robot out of such a zone. This sends one inside out the shortest
  // way.
  for (int state = 0; any_keep_out && state < mdp.state_count(); ++state) {
    if (!grid->Is(state, Grid::kKeepOut)) continue;
    std::fill_n(&touches_.values[static_cast<size_t>(state) * touches_.stride], touches_.stride,
                1.0);
  }
}

void Fence::Price(const RewardTable& lowest, const RewardTable& highest) {
  if (!empty()) penalty_ = PriceOfTouch(mdp_, touches_, lowest, highest);
}

void Fence::AddCorners() {
  const Grid& grid = *mdp_.grid();
  const std::vector<double>& unfamiliar = final_touches_;
  touches_ = {.values = std::vector<double>(unfamiliar.size() * 8), .stride = 8};
  for (int state = 0; state < grid.cell_count(); ++state) {
    const auto touches = [&](int move) {
      if (unfamiliar[state] != 0) return 1.0;
      if (move < 4 || grid.Land(state, move) == state) return 0.0;
      return std::max(unfamiliar[state + kMoves[move].x],
                      unfamiliar[state + kMoves[move].y * grid.width()]);
    };
    for (int action = 0; action < 8; ++action) {
      double chance = 0;
      grid.ForEachMove(action, [&](int move, double share) { chance += share * touches(move); });
      touches_.values[state * size_t{8} + action] = chance / mdp_.lengths()[action];
    }
  }
}

absl::StatusOr<Optimum> Fence::Solve(const RewardTable& reward, const Context& context) const {
  if (empty()) return ValueIteration(mdp_, reward, context);
  RewardTable fenced{.stride = std::max(touches_.stride, reward.stride)};
  fenced.values.resize(static_cast<size_t>(mdp_.state_count()) * fenced.stride);
  std::vector<double> final_values(mdp_.state_count());
  double* value = fenced.values.data();
  for (int state = 0; state < mdp_.state_count(); ++state) {
    final_values[state] = -penalty_ * final_touches_[state];
    for (int action = 0; action < fenced.stride; ++action) {
      *value++ = reward.at(state, action) - penalty_ * touches_.at(state, action);
    }
  }
  return ValueIteration(mdp_, fenced, context, final_values);
}

double Fence::ExpectedTouches(const Occupancy& occupancy) const {
  if (empty()) return 0;
  double total = occupancy.Total(mdp_, touches_);
  for (const auto& [state, chance] : occupancy.final_states)
    total += chance * final_touches_[state];
  return total;
}

std::vector<int32_t> UnfamiliarStates(const Mdp& mdp, const std::vector<uint8_t>& unfamiliar) {
  std::vector<int32_t> states;
  if (!AnyInUse(mdp, unfamiliar)) return states;
  const FeatureTable& features = mdp.features();
  for (int state = 0; state < mdp.state_count(); ++state) {
    int action = 0;
    while (action < features.stride() && unfamiliar[features.kind(state, action)] != 0) ++action;
    if (action == features.stride() && !IsWall(mdp, state)) states.push_back(state);
  }
  return states;
}

}  // namespace ird
