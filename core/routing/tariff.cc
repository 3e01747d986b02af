#include "core/routing/tariff.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/status.h"
#include "core/mdp/checks.h"
#include "core/mdp/limits.h"
#include "core/planning/cvar.h"

namespace ird {
namespace {

// Ground that costs nothing, or pays, is charged this share of the cheapest other ground. A route
// then neither lingers on it nor wanders across it.
constexpr double kFloorShare = 1e-6;
constexpr double kLeastScale = 1e-100;
constexpr int kTypicalSampleSize = 1000;

// The best reward of any goal cell, or 0 where there is none.
double GoalReward(const Grid& grid, absl::FunctionRef<double(int)> reward) {
  if (!grid.Has(Grid::kGoal)) return 0;
  double best = std::numeric_limits<double>::lowest();
  for (int state = 0; state < grid.cell_count(); ++state) {
    if (grid.Is(state, Grid::kGoal)) best = std::max(best, reward(state));
  }
  return best;
}

}  // namespace

Tariff::Tariff(std::shared_ptr<const Mdp> mdp)
    : mdp_(std::move(mdp)), kinds_(mdp_->features().kinds().data()) {}

absl::StatusOr<Tariff> Tariff::Literal(std::shared_ptr<const Mdp> mdp,
                                       const LiteralReward& reward) {
  Tariff tariff(std::move(mdp));
  const FeatureTable& features = tariff.mdp().features();
  Vector rewards;
  if (const auto* weights = std::get_if<NamedValues>(&reward)) {
    IRD_RETURN_IF_ERROR(CheckNamedValues(*weights, "reward.weights.values"));
    IRD_ASSIGN_OR_RETURN(tariff.weights_, features.Align(*weights, "reward.weights.values"));
    rewards = features.rows() * tariff.weights_;
  } else {
    const auto& table = std::get<std::vector<double>>(reward);
    if (std::ssize(table) != tariff.mdp().state_count()) {
      return Invalid("reward.table.values", "has ", table.size(),
                     " values, but a route needs one for each of the ", tariff.mdp().state_count(),
                     " cells");
    }
    IRD_RETURN_IF_ERROR(CheckNumbers(table, "reward.table.values"));
    rewards = Eigen::Map<const Vector>(table.data(), std::ssize(table));
    tariff.kinds_ = nullptr;
  }
  tariff.rates_ = std::move(rewards);
  tariff.goal_reward_ = GoalReward(*tariff.mdp().grid(), [&](int s) { return tariff.rate(s); });
  tariff.SetRates(tariff.goal_reward_ - tariff.rates_.array());
  return tariff;
}

absl::StatusOr<Tariff> Tariff::Cautious(std::shared_ptr<const Mdp> mdp,
                                        std::shared_ptr<const Posterior> posterior,
                                        const Risk& risk, const Context& context) {
  Tariff tariff(std::move(mdp));
  const FeatureTable& features = tariff.mdp().features();
  tariff.risk_ = risk;
  tariff.posterior_ = std::move(posterior);
  tariff.magnitudes_ = features.Magnitudes();
  IRD_ASSIGN_OR_RETURN(tariff.belief_, Belief::Create(tariff.posterior_, features));
  if (risk.fence) {
    IRD_RETURN_IF_ERROR(tariff.belief_->CheckFence());
    std::vector<uint8_t> unfamiliar = tariff.belief_->Unfamiliar(features.rows());
    for (int kind = 0; kind < features.kind_count(); ++kind) {
      if (features.counts()[kind] == 0) unfamiliar[kind] = 0;
    }
    if (std::ranges::max(unfamiliar) != 0) tariff.unfamiliar_ = std::move(unfamiliar);
  }
  IRD_ASSIGN_OR_RETURN(Vector rates, tariff.Rates(*tariff.belief_, features.rows(), context));
  tariff.SetRates(std::move(rates));
  return tariff;
}

absl::StatusOr<Vector> Tariff::Rates(const Belief& belief, const Matrix& rows,
                                     const Context& context) const {
  IRD_ASSIGN_OR_RETURN(const Vector cvars, CvarOfRows(rows, belief.weights(), belief.best_rewards(),
                                                      risk_.alpha, context));
  return Vector(cvars / -posterior_->rationality());
}

void Tariff::SetRates(Vector rates) {
  rates_ = std::move(rates);
  const Grid& grid = *mdp_->grid();
  const auto open = [&](int index) {
    return kinds_ != nullptr ? mdp_->features().counts()[index] > 0
                             : !grid.Is(index, Grid::kBlocked);
  };
  double cheapest = std::numeric_limits<double>::infinity();
  bool some_free = false;
  for (int index = 0; index < rates_.size(); ++index) {
    if (!open(index)) continue;
    if (rates_[index] > 0) cheapest = std::min(cheapest, rates_[index]);
    some_free |= rates_[index] <= 0;
  }
  floor_ = kFloorShare * (std::isinf(cheapest) ? 1 : std::max(cheapest, kLeastScale));
  least_rate_ = some_free || std::isinf(cheapest) ? std::min(floor_, cheapest) : cheapest;
  for (double& rate : rates_) rate = Floored(rate);

  std::vector<double> sample = {least_rate_};
  const int stride = (grid.cell_count() / kTypicalSampleSize) | 1;
  for (int state = 0; state < grid.cell_count(); state += stride) {
    if (!grid.Is(state, Grid::kBlocked)) sample.push_back(rate(state));
  }
  const auto median = sample.begin() + std::ssize(sample) / 2;
  std::ranges::nth_element(sample, median);
  typical_rate_ = std::max(*median, kLeastScale);
}

int64_t Tariff::bytes() const {
  const int64_t samples = belief_ ? belief_->weights().size() : 0;
  return (rates_.size() + samples) * sizeof(double) + unfamiliar_.size();
}

std::vector<std::string> Tariff::Blame(int state) const {
  return belief_->Blame(mdp_->features().rows().row(kinds_[state]).transpose());
}

absl::StatusOr<Appraisal> Tariff::Appraise(int state, const NamedValues& sensed,
                                           std::optional<WidenedBelief>& widened) const {
  if (kinds_ == nullptr) {
    return Invalid("features", "are given, but a reward table puts no price on features");
  }
  const FeatureTable& features = mdp_->features();
  Vector row = features.rows().row(kinds_[state]).transpose();
  if (belief_) {
    NamedValues merged = sensed;
    merged.merge(features.Name(row));
    return AppraiseCautiously(std::move(merged), widened);
  }
  for (const auto& [name, value] : sensed) {
    if (const std::optional<int> feature = features.Find(name)) row[*feature] = value;
  }
  return Appraisal{.rate = Floored(goal_reward_ - row.dot(weights_))};
}

absl::StatusOr<Appraisal> Tariff::AppraiseCautiously(NamedValues features,
                                                     std::optional<WidenedBelief>& widened) const {
  if (std::ssize(features) > kMaxFeatures) {
    return Invalid("features", "bring the cell to ", features.size(), " features; the most is ",
                   kMaxFeatures);
  }
  std::vector<std::string> names;
  Matrix row(1, features.size());
  Vector magnitudes = Vector::Ones(row.size());
  for (auto& [name, value] : features) {
    const std::optional<int> mapped = mdp_->features().Find(name);
    if (mapped && magnitudes_[*mapped] > 0) {
      magnitudes[std::ssize(names)] = magnitudes_[*mapped];
    } else if (value != 0) {
      // The map gives this feature no scale, so each reading is its own: a faint one counts in
      // full, and the verdict does not depend on the order in which cells were sensed. Where the
      // weight is drawn to that scale, all readings come to the same, and one belief serves.
      if (std::ranges::count(posterior_->samples().names, name) == 0) value /= std::abs(value);
      magnitudes[std::ssize(names)] = std::abs(value);
    }
    row(0, std::ssize(names)) = value;
    names.push_back(name);
  }
  if (!widened || widened->belief.names() != names || widened->magnitudes != magnitudes) {
    IRD_ASSIGN_OR_RETURN(Belief belief, Belief::Create(posterior_, names, magnitudes));
    widened = {std::move(belief), std::move(magnitudes)};
  }
  const Belief& belief = widened->belief;
  IRD_ASSIGN_OR_RETURN(const Vector rates, Rates(belief, row, Context()));
  Appraisal appraisal{.rate = Floored(rates[0])};
  if (risk_.fence && belief.Unfamiliar(row)[0] != 0) {
    appraisal.blame = std::make_shared<std::vector<std::string>>(belief.Blame(row.transpose()));
  }
  return appraisal;
}

}  // namespace ird
