#include "core/inference/observation.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "absl/strings/str_join.h"
#include "base/status.h"
#include "core/inference/options.h"
#include "core/mdp/checks.h"
#include "core/mdp/limits.h"
#include "core/mdp/soft_sweep.h"
#include "core/planning/value_iteration.h"

namespace ird {
namespace {

// The share of the best policy's gain over a random one that the pictured agent must reach.
constexpr double kCompetence = 0.8;

// The proxy as weights. A table becomes one more feature, with all the weight.
struct LinearReward {
  std::optional<FeatureTable> extended;
  Vector weights;

  const FeatureTable& features(const Mdp& mdp) const {
    return extended ? *extended : mdp.features();
  }
};

absl::StatusOr<LinearReward> Linearize(const Mdp& mdp, const LiteralReward& reward) {
  if (const auto* named = std::get_if<NamedValues>(&reward)) {
    IRD_ASSIGN_OR_RETURN(Vector weights, mdp.features().Align(*named, "weights.values"));
    return LinearReward{.weights = std::move(weights)};
  }
  if (mdp.is_site()) return Invalid("table", "a proxy on a site is a price list: give weights");
  const auto& values = std::get<std::vector<double>>(reward);
  IRD_RETURN_IF_ERROR(CheckTable(values, mdp.state_count(), mdp.action_count(), "table.values"));
  absl::StatusOr<FeatureTable> extended = mdp.features().Plus({FeatureColumn{"", values}});
  if (!extended.ok()) return Invalid("table.values", extended.status().message());
  const int count = extended->feature_count();
  return LinearReward{.extended = *std::move(extended), .weights = Vector::Unit(count, count - 1)};
}

absl::StatusOr<Matrix> RejectedWeights(const Mdp& mdp, const Choice& choice) {
  IRD_RETURN_IF_ERROR(CheckPositive(choice.beta, "choice.beta"));
  if (choice.rejected.empty() || choice.rejected.size() > kMaxRivals) {
    return Invalid("choice.rejected", "there are ", choice.rejected.size(),
                   " rejected proxies, but there must be from 1 to ", kMaxRivals);
  }
  Matrix weights(choice.rejected.size(), mdp.features().feature_count());
  for (int i = 0; i < weights.rows(); ++i) {
    IRD_ASSIGN_OR_RETURN(
        weights.row(i),
        mdp.features().Align(choice.rejected[i], absl::StrCat("choice.rejected[", i, "].values")));
  }
  return weights;
}

std::vector<std::string> PricedFeatures(const Proxy& proxy) {
  std::set<std::string> names;
  for (const auto& [name, weight] : std::get<NamedValues>(proxy.reward)) names.insert(name);
  if (proxy.choice) {
    for (const NamedValues& rejected : proxy.choice->rejected) {
      for (const auto& [name, weight] : rejected) names.insert(name);
    }
  }
  return {names.begin(), names.end()};
}

// By kind, the places that an episode can collect.
Vector CountReachable(const Mdp& mdp, const FeatureTable& features) {
  Vector counts = Vector::Zero(features.kind_count());
  for (const int state : FindReach(mdp, mdp.horizon() - 1).states) {
    for (int action = 0; action < features.stride(); ++action)
      ++counts[features.kind(state, action)];
  }
  return counts;
}

void RecordSeen(const FeatureTable& features, const Vector& counts, const Vector& weights,
                Observation& observation) {
  std::vector<int> kinds;
  for (int kind = 0; kind < counts.size(); ++kind) {
    if (counts[kind] > 0) kinds.push_back(kind);
  }
  const int size = static_cast<int>(kinds.size());
  const int goals = observation.site ? 1 : 0;  // A site's goal has no features and no reward.
  observation.seen = Matrix::Zero(size + goals, observation.names().size());
  observation.seen_counts = Vector::Ones(size + goals);
  observation.seen_rewards = Vector::Zero(size + goals);
  for (int i = 0; i < size; ++i) {
    observation.seen.row(i) = features.rows().row(kinds[i]).head(observation.seen.cols());
    observation.seen_counts[i] = counts[kinds[i]];
    observation.seen_rewards[i] = features.rows().row(kinds[i]).dot(weights);
  }
}

absl::Status CheckPrices(const Observation& observation) {
  for (Eigen::Index kind = 0; kind + 1 < observation.seen.rows(); ++kind) {
    if (observation.seen_rewards[kind] < 0) continue;
    std::vector<std::string> names;
    for (int f = 0; f < observation.seen.cols(); ++f) {
      if (observation.seen(kind, f) != 0) names.push_back(observation.names()[f]);
    }
    return Invalid("weights.values", "on a site every cell must cost something, but cells with ",
                   names.empty() ? "no features" : absl::StrJoin(names, " and "), " earn ",
                   observation.seen_rewards[kind], ": give prices as negative weights");
  }
  return absl::OkStatus();
}

// The median, over training states, of how far the reward falls short of the best; 1 if it never
// does.
double TypicalShortfall(const Observation& observation) {
  const double best = observation.seen_rewards.maxCoeff();
  const double rounding =
      1e-12 * observation.seen_rewards.cwiseAbs().maxCoeff() + 1 / kMaxMagnitude;
  std::vector<std::pair<double, double>> shortfalls;  // With their counts.
  double total = 0;
  for (Eigen::Index kind = 0; kind < observation.seen_rewards.size(); ++kind) {
    const double shortfall = best - observation.seen_rewards[kind];
    if (shortfall <= rounding) continue;
    shortfalls.emplace_back(shortfall, observation.seen_counts[kind]);
    total += observation.seen_counts[kind];
  }
  std::ranges::sort(shortfalls);
  double passed = 0;
  for (const auto& [shortfall, count] : shortfalls) {
    passed += count;
    if (2 * passed >= total) return shortfall;
  }
  return 1;
}

void Adopt(const SoftSweep::Batch& batch, int lane, double rationality, Observation& observation) {
  observation.rationality = rationality;
  observation.totals = batch.totals.col(lane).head(observation.names().size());
  observation.length = batch.length[lane];
  observation.log_partition = batch.log_partition[lane];
}

// Doubles the rationality until the agent is competent. Lane 0 runs the random agent and the others
// seven doublings at once.
absl::Status FindRationality(const LinearReward& reward, SoftSweep& sweep, const Context& context,
                             Observation& observation) {
  constexpr int kMostRounds = 6;
  const Mdp& mdp = *observation.training;
  const FeatureTable& features = reward.features(mdp);
  IRD_ASSIGN_OR_RETURN(
      const double best,
      OptimalValue(mdp, features.Tabulate(features.rows() * reward.weights), context));
  const double rounding = 1e-9 * mdp.horizon() * observation.seen_rewards.cwiseAbs().maxCoeff();
  LaneValues trials = LaneValues::Zero();
  for (int lane = 1; lane < kLanes; ++lane) trials[lane] = std::ldexp(1.0, lane - 1);
  trials /= TypicalShortfall(observation);
  for (int round = 0; round < kMostRounds; ++round, trials *= std::ldexp(1.0, kLanes - 1)) {
    const SoftSweep::Batch& batch = sweep.Run(reward.weights * trials.matrix(), context);
    IRD_RETURN_IF_ERROR(context.Check());
    const LaneValues returns = reward.weights.transpose() * batch.totals;
    for (int lane = 1; lane < kLanes; ++lane) {
      Adopt(batch, lane, trials[lane], observation);
      if (returns[lane] - returns[0] >= kCompetence * (best - returns[0]) - rounding) {
        return absl::OkStatus();
      }
    }
  }
  return absl::OkStatus();
}

}  // namespace

Observations Written(Observations observations) {
  std::erase_if(observations, [](const auto& observation) { return !observation->is_written(); });
  return observations;
}

absl::StatusOr<Observation> Observe(const std::shared_ptr<const Mdp>& mdp, const Proxy& proxy,
                                    const Context& context) {
  if (proxy.rationality) IRD_RETURN_IF_ERROR(CheckPositive(*proxy.rationality, "rationality"));
  IRD_ASSIGN_OR_RETURN(const LinearReward reward, Linearize(*mdp, proxy.reward));
  Matrix rejected(0, 0);
  if (proxy.choice) {
    IRD_ASSIGN_OR_RETURN(rejected, RejectedWeights(*mdp, *proxy.choice));
  }

  Observation observation{.training = mdp};
  if (!reward.extended) observation.weights = reward.weights;
  if (mdp->is_site()) {
    IRD_ASSIGN_OR_RETURN(observation.site, CoarsenSite(*mdp, PricedFeatures(proxy), context));
    observation.training = observation.site->mdp;
    RecordSeen(mdp->features(), observation.site->kept_counts, reward.weights, observation);
    if (!proxy.choice) IRD_RETURN_IF_ERROR(CheckPrices(observation));
  } else {
    IRD_RETURN_IF_ERROR(mdp->CheckEpisodic());
    const FeatureTable& features = reward.features(*mdp);
    RecordSeen(features, CountReachable(*mdp, features), reward.weights, observation);
  }

  SoftSweep sweep(*observation.training, reward.features(*observation.training));
  if (proxy.rationality) {
    const Vector weights = *proxy.rationality * reward.weights;
    Adopt(sweep.Run(weights.replicate<1, kLanes>(), context), 0, *proxy.rationality, observation);
    IRD_RETURN_IF_ERROR(context.Check());
  } else {
    IRD_RETURN_IF_ERROR(FindRationality(reward, sweep, context, observation));
  }
  if (proxy.choice) {
    Matrix weights = Matrix::Zero(rejected.rows(), reward.weights.size());
    weights.leftCols(rejected.cols()) = observation.rationality * rejected;
    IRD_ASSIGN_OR_RETURN(const SoftSweep::Agents agents, sweep.RunAll(weights, context));
    observation.rejected_totals = agents.totals.leftCols(rejected.cols());
    observation.choice_beta = proxy.choice->beta;
  }
  return observation;
}

}  // namespace ird
