#include "core/planning/explanation.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "base/status.h"
#include "core/planning/fence.h"
#include "core/planning/plan.h"

namespace ird {
namespace {

constexpr size_t kMostDrivers = 8;

RiskDriver Diagnose(const Belief& belief, const Vector& row, bool unfamiliar) {
  RiskDriver driver{.features = belief.Blame(row)};
  if (!unfamiliar) {
    driver.features.resize(std::min<size_t>(driver.features.size(), 1));
    return driver;
  }
  std::vector<std::string> unseen = driver.features;
  std::erase_if(unseen, [&](const std::string& name) {
    return std::ranges::count(belief.UnseenFeatures(), name) == 0;
  });
  driver.cause = unseen.empty() ? RiskDriver::Cause::kNewCombination : RiskDriver::Cause::kUnseen;
  if (!unseen.empty()) driver.features = std::move(unseen);
  std::ranges::sort(driver.features);
  return driver;
}

// Groups the kinds by what is to blame for them. A group's risk is the variance that it adds to a
// plan which travels `lengths` on each kind. Unfamiliar kinds off the plan are listed with none.
std::vector<RiskDriver> FindDrivers(const FeatureTable& features, const Belief& belief,
                                    const Vector& lengths) {
  constexpr size_t kMostKinds = 500;
  const std::vector<uint8_t> unfamiliar = belief.Unfamiliar(features.rows());
  const Vector deviations = belief.Deviations(features.rows());
  std::vector<int> kinds;
  for (int kind = 0; kind < features.kind_count(); ++kind) {
    const bool matters =
        lengths[kind] > 0 || (unfamiliar[kind] != 0 && features.counts()[kind] > 0);
    if (matters && deviations[kind] > 0) kinds.push_back(kind);
  }
  std::ranges::stable_sort(kinds, std::greater(), [&](int kind) {
    return std::pair(unfamiliar[kind], lengths[kind] * deviations[kind]);
  });
  kinds.resize(std::min(kinds.size(), kMostKinds));

  // Kinds with one cause err together, so their deviations add before they are squared.
  std::map<std::pair<RiskDriver::Cause, std::vector<std::string>>, double> groups;
  for (const int kind : kinds) {
    RiskDriver driver = Diagnose(belief, features.rows().row(kind), unfamiliar[kind] != 0);
    groups[{driver.cause, std::move(driver.features)}] += lengths[kind] * deviations[kind];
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

absl::StatusOr<Explanation> Explain(const Mdp& mdp, const Belief& belief, Baseline baseline,
                                    const Occupancy& plan, const Context& context) {
  const FeatureTable& features = mdp.features();
  IRD_ASSIGN_OR_RETURN(const Vector offsets, belief.posterior().Offsets(baseline, context));
  const Vector mean_reward =
      (features.rows() * belief.weights().colwise().mean().transpose()).array() - offsets.mean();
  IRD_ASSIGN_OR_RETURN(Plan bold, PlanLiterally(mdp, features.Tabulate(mean_reward), context));
  const auto spread_of_return = [&](const Occupancy& occupancy) {
    return SpreadOf((belief.weights() * occupancy.FeatureTotals(mdp) -
                     offsets * occupancy.KindLengths(mdp).sum()) /
                    belief.posterior().rationality());
  };
  Explanation explanation{.plan_return = spread_of_return(plan),
                          .mean_plan_return = spread_of_return(bold.occupancy),
                          .mean_plan_states = std::move(bold.path.states)};
  explanation.cost_of_caution =
      std::max(explanation.mean_plan_return.mean - explanation.plan_return.mean, 0.0);
  if (belief.CheckFence().ok()) {
    explanation.drivers = FindDrivers(features, belief, bold.occupancy.KindLengths(mdp));
  }
  return explanation;
}

absl::StatusOr<Uncertainty> MapUncertainty(const Mdp& mdp, const Belief& belief) {
  IRD_RETURN_IF_ERROR(belief.CheckFence());
  const FeatureTable& features = mdp.features();
  const double unit = belief.posterior().rationality();
  const Vector by_kind = belief.Deviations(features.rows()) / unit;
  Uncertainty uncertainty{
      .deviations = std::vector<float>(mdp.state_count()),
      .familiar_limit = belief.familiar_limit() / unit,
      .unfamiliar_states = UnfamiliarStates(mdp, belief.Unfamiliar(features.rows()))};
  for (int state = 0; state < mdp.state_count(); ++state) {
    if (mdp.grid() != nullptr && mdp.grid()->Is(state, Grid::kBlocked)) continue;
    for (int action = 0; action < features.stride(); ++action) {
      uncertainty.deviations[state] =
          std::max<float>(uncertainty.deviations[state], by_kind[features.kind(state, action)]);
    }
  }
  return uncertainty;
}

std::vector<std::string> OverpricedFeatures(const Mdp& mdp, const Belief& belief) {
  // Of a step per episode. With less, the likelihood hardly bounds the weight from below.
  constexpr double kLeastExposure = 0.03;
  const Posterior& posterior = belief.posterior();
  if (!posterior.training()) return {};
  const std::vector<std::string>& known = posterior.samples().names;
  const Training& training = *posterior.training();
  Vector exposure = Vector::Zero(known.size());
  for (const auto& observation : posterior.observations()) {
    if (!observation->is_written()) continue;
    exposure(Positions(observation->names(), known)) += observation->totals.cwiseAbs();
  }
  const Vector present = mdp.features().Magnitudes();
  const std::vector<int> positions = Positions(belief.names(), known);
  std::vector<std::string> names;
  for (int f = 0; f < std::ssize(positions); ++f) {
    const int position = positions[f];
    // A feature of both signs may total 0 without being shunned.
    if (position >= 0 && present[f] > 0 &&
        exposure[position] < kLeastExposure * training.magnitudes[position] &&
        training.seen.col(position).minCoeff() * training.seen.col(position).maxCoeff() == 0) {
      names.push_back(belief.names()[f]);
    }
  }
  return names;
}

}  // namespace ird
