#include "core/routing/cell_rates.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/status.h"
#include "core/mdp/checks.h"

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

CellRates::CellRates(std::shared_ptr<const Site> site)
    : site_(std::move(site)), kinds_(site_->features.kinds().data()) {}

absl::StatusOr<CellRates> CellRates::Literal(std::shared_ptr<const Site> site,
                                             const LiteralReward& reward, const Context& context) {
  CellRates cells(std::move(site));
  const Grid& grid = cells.site().grid;
  const FeatureTable& features = cells.site().features;
  IRD_RETURN_IF_ERROR(context.MakeRoom(
      2 * sizeof(double) * (reward.index() == 0 ? features.kind_count() : grid.cell_count())));
  Vector rewards;
  if (const auto* weights = std::get_if<NamedValues>(&reward)) {
    IRD_ASSIGN_OR_RETURN(cells.weights_, Within("reward", AlignWeights(features, *weights)));
    rewards = features.rows() * cells.weights_;
  } else {
    const auto& table = std::get<std::vector<double>>(reward);
    if (std::ssize(table) != grid.cell_count()) {
      return Invalid("reward.table.values", "has ", table.size(),
                     " values, but a route needs one for each of the ", grid.cell_count(),
                     " cells");
    }
    IRD_RETURN_IF_ERROR(CheckNumbers(table, "reward.table.values"));
    rewards = Eigen::Map<const Vector>(table.data(), std::ssize(table));
    cells.kinds_ = nullptr;
  }
  cells.rates_ = std::move(rewards);
  cells.goal_reward_ = GoalReward(grid, [&](int s) { return cells.rate(s); });
  cells.SetRates(cells.goal_reward_ - cells.rates_.array());
  return cells;
}

absl::StatusOr<CellRates> CellRates::Cautious(std::shared_ptr<const Site> site,
                                              std::shared_ptr<const Belief> belief, Risk risk,
                                              const Context& context) {
  CellRates cells(std::move(site));
  const FeatureTable& features = cells.site().features;
  risk.baseline = Baseline::kBestState;
  IRD_ASSIGN_OR_RETURN(cells.model_, RewardModel::Create(std::move(belief), risk, context));
  IRD_RETURN_IF_ERROR(cells.model_->CheckLayers(cells.site()));
  IRD_ASSIGN_OR_RETURN(Assessment assessment, cells.model_->Assess(features.distinct(), context));
  for (int kind = 0; kind < features.kind_count(); ++kind) {
    if (features.counts()[kind] == 0) assessment.unfamiliar[kind] = 0;
  }
  if (std::ranges::max(assessment.unfamiliar) != 0)
    cells.unfamiliar_ = std::move(assessment.unfamiliar);
  assessment.rewards *= -1;
  cells.SetRates(std::move(assessment.rewards));
  return cells;
}

void CellRates::SetRates(Vector rates) {
  rates_ = std::move(rates);
  const Grid& grid = site_->grid;
  const auto open = [&](int index) {
    return kinds_ != nullptr ? site_->features.counts()[index] > 0
                             : !grid.Is(index, Grid::kBlocked);
  };
  double cheapest = std::numeric_limits<double>::infinity();
  bool some_free = false;
  double lowest = HUGE_VAL, highest = -HUGE_VAL;
  for (int index = 0; index < rates_.size(); ++index) {
    if (!open(index)) continue;
    if (!has_fence() || unfamiliar_[index] == 0) {
      lowest = std::min(lowest, rates_[index]);
      highest = std::max(highest, rates_[index]);
    }
    if (rates_[index] > 0) cheapest = std::min(cheapest, rates_[index]);
    some_free |= rates_[index] <= 0;
  }
  uniform_ = lowest == highest;
  floor_ = kFloorShare * (std::isinf(cheapest) ? 1 : std::max(cheapest, kLeastScale));
  least_rate_ = some_free || std::isinf(cheapest) ? std::min(floor_, cheapest) : cheapest;
  for (double& rate : rates_) rate = Floored(rate);

  std::vector<double> sample = {least_rate_};
  const int stride = (grid.cell_count() / kTypicalSampleSize) | 1;
  for (int state = 0; state < grid.cell_count(); state += stride) {
    if (!grid.Is(state, Grid::kBlocked) && !unfamiliar(state)) sample.push_back(rate(state));
  }
  const auto median = sample.begin() + std::ssize(sample) / 2;
  std::ranges::nth_element(sample, median);
  typical_rate_ = std::max(*median, kLeastScale);
}

absl::StatusOr<Assessment> CellRates::Assess(const FeatureRows& rows,
                                             const Context& context) const {
  Assessment assessment;
  if (model_) {
    IRD_ASSIGN_OR_RETURN(assessment, model_->Assess(rows, context));
  } else {
    assessment = {rows.values.leftCols(weights_.size()) * weights_,
                  std::vector<uint8_t>(rows.size())};
  }
  for (double& value : assessment.rewards) value = Floored(goal_reward_ - value);
  return assessment;
}

}  // namespace ird
