#include "core/planning/explanation.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <utility>

#include "base/status.h"
#include "core/planning/plan.h"
#include "core/planning/touches.h"
#include "core/risk/cvar.h"

namespace ird {
namespace {

constexpr size_t kMostDrivers = 8;

// How each kind's reward varies over the samples, measured from the best training state's.
struct RewardVariance {
  static absl::StatusOr<RewardVariance> Of(const FeatureTable& features,
                                           std::shared_ptr<const Belief> belief,
                                           const Context& context) {
    IRD_ASSIGN_OR_RETURN(
        const RewardModel model,
        RewardModel::Create(std::move(belief), {.baseline = Baseline::kBestState}, context));
    IRD_ASSIGN_OR_RETURN(Assessment assessment, model.Assess(features.distinct(), context));
    IRD_ASSIGN_OR_RETURN(SampleRewards rewards, model.BySample(features.distinct(), context));
    const Eigen::Index width = rewards.rows.cols();
    rewards.rows.conservativeResize(Eigen::NoChange, width + 1);
    rewards.weights.conservativeResize(Eigen::NoChange, width + 1);
    rewards.rows.col(width).setConstant(-1);
    rewards.weights.col(width) = rewards.offsets;
    const Matrix parts =
        Multiply(rewards.rows, Covariance(rewards.weights)).cwiseProduct(rewards.rows);
    // Subtract the rounding error of large terms that cancel, so that it is not taken for variance.
    const Vector variances = parts.rowwise().sum() - 1e-13 * parts.cwiseAbs().rowwise().sum();
    return RewardVariance{std::move(assessment.unfamiliar), variances.cwiseMax(0).cwiseSqrt(),
                          parts.leftCols(width), std::move(rewards.names)};
  }

  std::vector<uint8_t> unfamiliar;
  Vector deviations;
  Matrix parts;  // The terms of the variance, by kind and by each of `names`.
  std::vector<std::string> names;
};

// Groups the kinds by what is to blame for them. A group's risk is the variance that it adds to a
// plan which travels `lengths` on each kind. Unfamiliar kinds off the plan are listed with share 0.
std::vector<RiskDriver> FindDrivers(const FeatureTable& features, const RewardModel& model,
                                    const RewardVariance& variance, const Vector& lengths) {
  constexpr size_t kMostKinds = 500;
  std::vector<int> kinds;
  for (int kind = 0; kind < features.kind_count(); ++kind) {
    const bool matters =
        lengths[kind] > 0 || (variance.unfamiliar[kind] != 0 && features.counts()[kind] > 0);
    if (matters && variance.deviations[kind] > 0) kinds.push_back(kind);
  }
  std::ranges::stable_sort(kinds, std::greater(), [&](int kind) {
    return std::pair(variance.unfamiliar[kind], lengths[kind] * variance.deviations[kind]);
  });
  kinds.resize(std::min(kinds.size(), kMostKinds));

  // Kinds with one cause are taken as fully correlated, so their deviations add before squaring.
  std::map<std::pair<Cause, std::vector<std::string>>, double> groups;
  for (const int kind : kinds) {
    Reason reason = model.Why(features.distinct(), kind);
    if (reason.cause == Cause::kNone && !variance.names.empty()) {
      int column = 0;
      variance.parts.row(kind).cwiseAbs().maxCoeff(&column);
      reason.features = {variance.names[column]};
    }
    groups[{reason.cause, std::move(reason.features)}] += lengths[kind] * variance.deviations[kind];
  }
  double total = 0;
  for (const auto& [key, deviation] : groups) total += deviation * deviation;
  std::vector<RiskDriver> drivers;
  drivers.reserve(groups.size());
  for (const auto& [key, deviation] : groups) {
    drivers.push_back({key.second, key.first, total > 0 ? deviation * deviation / total : 0});
  }
  std::ranges::stable_sort(drivers, std::greater(), &RiskDriver::share);
  drivers.resize(std::min(drivers.size(), kMostDrivers));
  return drivers;
}

}  // namespace

absl::StatusOr<Explanation> Explain(const Mdp& mdp, const RewardModel& model, const Occupancy& plan,
                                    const Context& context) {
  const FeatureTable& features = mdp.features();
  IRD_ASSIGN_OR_RETURN(const SampleRewards rewards,
                       model.ForEpisodes(mdp).BySample(features.distinct(), context));
  const Vector mean_reward = (rewards.rows * rewards.weights.colwise().mean().transpose()).array() -
                             rewards.offsets.mean();
  IRD_ASSIGN_OR_RETURN(Plan bold, PlanLiterally(mdp, features.Tabulate(mean_reward), context));
  const Vector bold_lengths = bold.occupancy.KindLengths(mdp);
  Explanation explanation{.plan_return = SpreadOf(rewards.Returns(plan.KindLengths(mdp))),
                          .mean_plan_return = SpreadOf(rewards.Returns(bold_lengths)),
                          .mean_plan_states = std::move(bold.path.states)};
  explanation.cost_of_caution =
      std::max(explanation.mean_plan_return.mean - explanation.plan_return.mean, 0.0);
  if (model.belief()->fence) {
    IRD_ASSIGN_OR_RETURN(const RewardVariance variance,
                         RewardVariance::Of(features, model.belief(), context));
    explanation.drivers = FindDrivers(features, model, variance, bold_lengths);
  }
  return explanation;
}

absl::StatusOr<Uncertainty> MapUncertainty(const Mdp& mdp, std::shared_ptr<const Belief> belief,
                                           const Context& context) {
  const FeatureTable& features = mdp.features();
  IRD_ASSIGN_OR_RETURN(const RewardVariance variance,
                       RewardVariance::Of(features, std::move(belief), context));
  Uncertainty uncertainty{.deviations = std::vector<float>(mdp.state_count()),
                          .unfamiliar_states = UnfamiliarStates(mdp, variance.unfamiliar)};
  for (int state = 0; state < mdp.state_count(); ++state) {
    if (mdp.grid() != nullptr && mdp.grid()->Is(state, Grid::kBlocked)) continue;
    for (int action = 0; action < features.stride(); ++action) {
      const int kind = features.kind(state, action);
      const double deviation =
          std::min<double>(variance.deviations[kind], std::numeric_limits<float>::max());
      uncertainty.deviations[state] = std::max<float>(uncertainty.deviations[state], deviation);
      if (variance.unfamiliar[kind] == 0) {
        uncertainty.familiar_limit = std::max(uncertainty.familiar_limit, deviation);
      }
    }
  }
  return uncertainty;
}

std::vector<std::string> OverpricedFeatures(const Mdp& mdp, const RewardModel& model) {
  const Posterior& posterior = *model.belief()->posterior;
  if (!posterior.training()) return {};
  const Training& training = *posterior.training();
  const NamedValues prices = posterior.WrittenPrices();
  const Vector present = mdp.features().Magnitudes();
  const std::vector<int> positions = Positions(mdp.features().names(), posterior.names());
  std::vector<std::string> names;
  for (int f = 0; f < std::ssize(positions); ++f) {
    const auto price = prices.find(mdp.features().names()[f]);
    // Skip a feature that is a small part of a cell's cost, where a factor of two does not matter.
    if (price == prices.end() || present[f] * price->second > -0.5 * training.typical_cost)
      continue;
    const Vector weights = posterior.weights().col(positions[f]) -
                           training.constant[positions[f]] * (posterior.weights() * training.best);
    if (Cvar(weights, model.risk().alpha) < 2 * price->second) names.push_back(price->first);
  }
  return names;
}

}  // namespace ird
