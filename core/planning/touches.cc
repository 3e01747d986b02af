#include "core/planning/touches.h"

#include <algorithm>
#include <cmath>

#include "base/status.h"

namespace ird {
namespace {

// The factor between one penalty and the next. A larger one needs fewer plans, but may step over
// the penalties at which a plan is both safe and worth following.
constexpr double kPenaltyGrowth = 4;

bool Is(const Mdp& mdp, int state, Grid::Flag flag) {
  return mdp.grid() != nullptr && mdp.grid()->Is(state, flag);
}

Vector AsNumbers(const std::vector<uint8_t>& flags) {
  return Eigen::VectorX<uint8_t>::Map(flags.data(), std::ssize(flags)).cast<double>();
}

// What a touch of each kind counts for: 1 if it is unfamiliar, or more than a whole episode of
// touches if the robot starts on one hazard and the kind is another.
Vector WeighKinds(const Mdp& mdp, const RewardModel& model,
                  const std::vector<uint8_t>& unfamiliar) {
  Vector weights = AsNumbers(unfamiliar);
  const int start = mdp.likeliest_start();
  if (mdp.initial().size() > 1 || !IsTrespassing(mdp, unfamiliar, start)) return weights;
  const FeatureTable& features = mdp.features();
  Reason own;
  for (int action = 0; action < features.stride(); ++action) {
    own.Merge(model.Why(features.distinct(), features.kind(start, action)));
  }
  for (int kind = 0; kind < features.kind_count(); ++kind) {
    if (unfamiliar[kind] != 0 && !model.IsSameHazard(own, model.Why(features.distinct(), kind))) {
      weights[kind] = mdp.horizon() + 2;
    }
  }
  return weights;
}

// The horizon times the range of the step rewards, from the worst familiar one to the best of all.
double FirstPenalty(const Mdp& mdp, const RewardTable& touches, const RewardTable& lowest,
                    const RewardTable& highest) {
  const int stride = std::max(touches.stride, lowest.stride);
  const double longest = std::ranges::max(mdp.lengths());
  double least = HUGE_VAL, most = -HUGE_VAL;
  if (!mdp.terminals().empty()) least = most = 0;
  for (int state = 0; state < mdp.state_count(); ++state) {
    if (Is(mdp, state, Grid::kBlocked)) continue;
    for (int action = 0; action < stride; ++action) {
      const double low = lowest.at(state, action), high = highest.at(state, action);
      most = std::max({most, high, high * longest});
      if (touches.at(state, action) == 0) least = std::min({least, low, low * longest});
    }
  }
  return mdp.horizon() * (most > least ? most - least : std::max(std::abs(most), 1.0));
}

}  // namespace

Touches::Touches(const Mdp& mdp, const RewardModel& model, const std::vector<uint8_t>& unfamiliar)
    : Touches(mdp, WeighKinds(mdp, model, unfamiliar)) {
  tolerance_ = model.risk().touch_tolerance;
}

Touches Touches::Plain(const Mdp& mdp, const std::vector<uint8_t>& unfamiliar) {
  return {mdp, AsNumbers(unfamiliar)};
}

Touches::Touches(const Mdp& mdp, const Vector& by_kind) : mdp_(mdp) {
  const Grid* grid = mdp.grid();
  const bool any_unfamiliar = by_kind.dot(mdp.features().counts()) > 0;
  const bool any_keep_out = grid != nullptr && grid->Has(Grid::kKeepOut);
  if (!any_unfamiliar && !any_keep_out) return;
  touches_ = mdp.features().Tabulate(by_kind);
  final_touches_.resize(mdp.state_count());
  for (int state = 0; state < mdp.state_count(); ++state) {
    const double* first = &touches_.values[static_cast<size_t>(state) * touches_.stride];
    final_touches_[state] = *std::min_element(first, first + touches_.stride);
  }
  if (any_unfamiliar && grid != nullptr && grid->options().diagonal) AddCorners();
  // The grid's moves already keep a robot out of keep-out zones. Counting touches there makes a
  // robot that starts inside one leave by the shortest way.
  for (int state = 0; any_keep_out && state < mdp.state_count(); ++state) {
    for (int action = 0; grid->Is(state, Grid::kKeepOut) && action < touches_.stride; ++action) {
      double& touch = touches_.values[static_cast<size_t>(state) * touches_.stride + action];
      touch = std::max(touch, 1.0);
    }
  }
}

void Touches::AddCorners() {
  const Grid& grid = *mdp_.grid();
  const std::vector<double>& own = final_touches_;
  touches_ = {.values = std::vector<double>(own.size() * 8), .stride = 8};
  for (int state = 0; state < grid.cell_count(); ++state) {
    const auto touches = [&](int move) {
      if (move < 4 || grid.Land(state, move) == state) return own[state];
      return std::max(
          {own[state], own[state + kMoves[move].x], own[state + kMoves[move].y * grid.width()]});
    };
    for (int action = 0; action < 8; ++action) {
      double expected = 0;
      grid.ForEachMove(action, [&](int move, double share) { expected += share * touches(move); });
      touches_.values[state * size_t{8} + action] = expected / mdp_.length(state, action);
    }
  }
}

absl::StatusOr<Optimum> Touches::Solve(const RewardTable& reward, double penalty,
                                       const Context& context) const {
  return Solve(mdp_, reward, {.cost_weight = penalty, .settle = true}, context);
}

absl::StatusOr<Optimum> Touches::Solve(const Mdp& mdp, const RewardTable& reward,
                                       IterationOptions options, const Context& context) const {
  std::vector<double> final_values = final_touches_;
  for (double& value : final_values) value *= -options.cost_weight;
  options.final_values = final_values;
  if (!empty()) options.costs = &touches_;
  return ValueIteration(mdp, reward, context, options);
}

absl::StatusOr<Optimum> Touches::Fewest(const Context& context) const {
  return Solve(mdp_.Discounted(1), {.values = std::vector<double>(mdp_.state_count())}, {},
               context);
}

double Touches::Expected(const Occupancy& occupancy) const {
  if (empty()) return 0;
  double total = 0;
  for (const auto& [state, action, count, weight] : occupancy.visits) {
    // A terminal state is among the final ones too, and is touched once.
    const double again = mdp_.is_terminal(state) ? final_touches_[state] : 0;
    total += count * (mdp_.length(state, action) * touches_.at(state, action) - again);
  }
  for (const auto& [state, chance] : occupancy.final_states)
    total += chance * final_touches_[state];
  return total;
}

absl::Status Touches::RaisePenalty(
    const RewardTable& lowest, const RewardTable& highest,
    absl::FunctionRef<absl::StatusOr<const Occupancy*>(double)> attempt,
    const Context& context) const {
  if (empty()) return attempt(0).status();
  std::optional<double> fewest;
  const double first = FirstPenalty(mdp_, touches_, lowest, highest);
  // Beyond a factor of 1e15, the rewards are lost in the penalty's rounding error.
  for (double factor = 1; factor < 1e15; factor *= kPenaltyGrowth) {
    IRD_ASSIGN_OR_RETURN(const Occupancy* occupancy, attempt(factor * first));
    const double expected = Expected(*occupancy);
    if (expected > tolerance_ && !fewest) {
      IRD_ASSIGN_OR_RETURN(const Optimum safest, Fewest(context));
      fewest = -safest.value;
    }
    if (expected <= fewest.value_or(0) * (1 + 1e-9) + tolerance_) break;
  }
  return absl::OkStatus();
}

// An action's regret is how many more touches are expected after it than after the state's safest
// action. The regrets that an episode collects add up to its touches beyond the fewest.
absl::StatusOr<RewardTable> Touches::BarredActions(const Context& context) const {
  if (empty()) return RewardTable();
  IRD_ASSIGN_OR_RETURN(const Optimum safest, Fewest(context));
  const int actions = mdp_.action_count();
  IRD_RETURN_IF_ERROR(context.MakeRoom(3 * mdp_.table_bytes()));
  Matrix regrets(mdp_.state_count(), actions);
  for (int state = 0; state < mdp_.state_count(); ++state) {
    for (int action = 0; action < actions; ++action) {
      double& touches = regrets(state, action) =
          mdp_.length(state, action) * touches_.at(state, action);
      mdp_.ForEachOutcome(
          state, action, [&](int next, double chance) { touches -= chance * safest.values[next]; });
    }
    const double least = regrets.row(state).minCoeff();
    regrets.row(state).array() -= least * (1 + 1e-12);
  }
  RewardTable barred{.values = std::vector<double>(regrets.size()), .stride = actions};
  RewardTable allowed_regrets = barred;
  // Lower the regret that one action may have until even the worst policy is within the tolerance.
  // A risk that can be taken only once may use all of it, while one that can be repeated may not.
  for (double most = tolerance_;; most /= kPenaltyGrowth) {
    for (Eigen::Index i = 0; i < regrets.size(); ++i) {
      const double regret = regrets.data()[i];
      barred.values[i] = regret > most ? 1 : 0;
      allowed_regrets.values[i] =
          regret > most ? kBarredReward : regret / mdp_.length(i / actions, i % actions);
    }
    if (most * mdp_.horizon() <= tolerance_) break;
    IRD_ASSIGN_OR_RETURN(const double worst,
                         OptimalValue(mdp_.Discounted(1), allowed_regrets, context));
    if (worst <= tolerance_) break;
  }
  return std::ranges::count(barred.values, 1.0) > 0 ? barred : RewardTable();
}

std::vector<int32_t> UnfamiliarStates(const Mdp& mdp, const std::vector<uint8_t>& unfamiliar) {
  std::vector<int32_t> states;
  if (std::ranges::count(unfamiliar, 1) == 0) return states;
  const FeatureTable& features = mdp.features();
  for (int state = 0; state < mdp.state_count(); ++state) {
    int action = 0;
    while (action < features.stride() && unfamiliar[features.kind(state, action)] == 0) ++action;
    if (action < features.stride() && !Is(mdp, state, Grid::kBlocked)) states.push_back(state);
  }
  return states;
}

bool IsTrespassing(const Mdp& mdp, const std::vector<uint8_t>& unfamiliar, int state) {
  if (Is(mdp, state, Grid::kKeepOut)) return true;
  for (int action = 0; action < mdp.features().stride(); ++action) {
    if (unfamiliar.empty() || unfamiliar[mdp.features().kind(state, action)] == 0) return false;
  }
  return true;
}

}  // namespace ird
