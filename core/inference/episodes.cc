#include "core/inference/episodes.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/str_join.h"
#include "base/status.h"
#include "core/compute/statistics.h"
#include "core/mdp/changes.h"
#include "core/mdp/checks.h"
#include "core/mdp/soft_sweep.h"
#include "core/mdp/value_iteration.h"

namespace ird {
namespace {

// The share of the best policy's gain over a random one that the pictured agent must reach.
constexpr double kCompetence = 0.8;

// The proxy as weights on features. A reward table becomes one extra feature with weight 1.
struct LinearReward {
  std::optional<FeatureTable> extended;
  Vector weights;

  const FeatureTable& features(const Mdp& mdp) const {
    return extended ? *extended : mdp.features();
  }
};

absl::StatusOr<LinearReward> Linearize(const Mdp& mdp, const LiteralReward& reward,
                                       const Context& context) {
  if (const auto* named = std::get_if<NamedValues>(&reward)) {
    IRD_ASSIGN_OR_RETURN(Vector weights, mdp.features().Align(*named, "weights.values"));
    return LinearReward{.weights = std::move(weights)};
  }
  const auto& values = std::get<std::vector<double>>(reward);
  IRD_RETURN_IF_ERROR(CheckTable(values, mdp.state_count(), mdp.action_count(), "table.values"));
  IRD_ASSIGN_OR_RETURN(FeatureTable extended,
                       mdp.features().Plus({FeatureColumn{"", values}}, "table.values", context));
  const int count = extended.feature_count();
  return LinearReward{.extended = std::move(extended), .weights = Vector::Unit(count, count - 1)};
}

// Counts, by kind, the places whose features an episode can collect.
Vector CountReachable(const Mdp& mdp, const FeatureTable& features) {
  Vector counts = Vector::Zero(features.kind_count());
  for (const int state : FindReach(mdp, mdp.horizon() - 1).states) {
    for (int action = 0; action < features.stride(); ++action) {
      ++counts[features.kind(state, action)];
    }
  }
  return counts;
}

// Returns the world with walls on the cells that the proxy says nothing about: those with no data,
// and those with a feature that it does not name. Adds such features to `unpriced`.
absl::StatusOr<Mdp> LeaveOutUnpriced(const Mdp& mdp, const Proxy& proxy,
                                     std::vector<std::string>& unpriced) {
  const FeatureRows& rows = mdp.features().distinct();
  const auto* named = proxy.unnamed_are_zero ? nullptr : std::get_if<NamedValues>(&proxy.reward);
  const Vector counts = CountReachable(mdp, mdp.features());
  std::vector<uint8_t> left_out(rows.size());
  std::vector<std::string> gaps;
  for (int f = 0; f < std::ssize(rows.names); ++f) {
    const bool silent = named != nullptr && !named->contains(rows.names[f]);
    bool present = false, missing = false;
    for (int kind = 0; kind < rows.size() && (silent || !rows.missing.empty()); ++kind) {
      if (counts[kind] == 0 || rows.roles[kind] == Role::kGoal) continue;
      const bool has = silent && rows.values(kind, f) != 0;
      if (has || rows.is_missing(kind, f)) left_out[kind] = 1;
      present |= has;
      missing |= rows.is_missing(kind, f);
    }
    if (present) unpriced.push_back(rows.names[f]);
    if (missing) gaps.push_back(rows.names[f]);
  }
  if (unpriced.empty() && gaps.empty()) return mdp;

  const auto refuse = [&](absl::string_view consequence) {
    if (unpriced.empty()) {
      return Invalid("weights", "the world has no data for ", absl::StrJoin(gaps, ", "),
                     " at some cells, ", consequence);
    }
    return Because(
        "UNPRICED_FEATURES",
        Invalid("weights.values", "there is no weight for ", absl::StrJoin(unpriced, " or "), ", ",
                consequence, ": write 0 for what does not matter, or set `unnamed_are_zero`"),
        unpriced);
  };
  if (mdp.site() == nullptr) return refuse("which an episode can reach");
  CellChanges walls;
  for (int state = 0; state < mdp.state_count(); ++state) {
    if (left_out[mdp.features().kind(state)] != 0) walls[state] = {.blocked = true};
  }
  if (walls.contains(mdp.likeliest_start())) return refuse("which the start has");
  IRD_ASSIGN_OR_RETURN(Site site, ChangeSite(*mdp.site(), walls));
  Mdp training = mdp.On(std::move(site));
  if (!CanReachGoal(training, mdp.horizon()) && CanReachGoal(mdp, mdp.horizon())) {
    return refuse("and without those cells no way leads to a goal within the horizon");
  }
  return training;
}

// The maximum-entropy agent that follows a proxy.
struct Agent {
  Observation observation;  // Its `evidence` is left for the caller to set.
  Vector rewards;           // The proxy's reward for each row of `observation.seen`.
  Vector totals;
  double length = 0;
  double log_partition = 0;

  void Adopt(const SoftSweep::Batch& batch, int lane, double rationality) {
    observation.rationality = rationality;
    totals = batch.totals.col(lane).head(observation.names().size());
    length = batch.length[lane];
    log_partition = batch.log_partition[lane];
  }
};

Agent RecordSeen(const Mdp& mdp, const LinearReward& reward) {
  const FeatureTable& features = reward.features(mdp);
  const Vector counts = CountReachable(mdp, features);
  std::vector<int> kinds;
  for (int kind = 0; kind < counts.size(); ++kind) {
    if (counts[kind] > 0) kinds.push_back(kind);
  }
  FeatureRows rows = features.distinct().Select(kinds);
  Vector places = counts(kinds);
  // Add a row of zeros for the time after an episode ends. That time earns nothing, so adding a
  // constant to every reward would change behaviour, and the constant must not be taken as free.
  if (!mdp.terminals().empty()) {
    rows.values.conservativeResizeLike(Matrix::Zero(rows.size() + 1, rows.values.cols()));
    rows.roles.push_back(Role::kAbsorbing);
    places.conservativeResizeLike(Vector::Ones(rows.size()));
  }
  Agent agent{
      .observation = {.seen = {.names = mdp.features().names(),
                               .values = rows.values.leftCols(mdp.features().feature_count()),
                               .roles = rows.roles},
                      .counts = std::move(places)},
      .rewards = rows.values * reward.weights};
  if (mdp.site() != nullptr) agent.observation.layers = mdp.site()->layers;
  return agent;
}

// Doubles the rationality until the agent reaches kCompetence. In each sweep, lane 0 runs the
// random agent and the other lanes try seven doublings at once.
absl::Status FindRationality(const Mdp& mdp, const LinearReward& reward, SoftSweep& sweep,
                             const Context& context, Agent& agent) {
  constexpr int kMostRounds = 6;
  const FeatureTable& features = reward.features(mdp);
  IRD_ASSIGN_OR_RETURN(const double best,
                       OptimalValue(mdp, features.Tabulate(features.rows() * reward.weights),
                                    context, {.settle = true}));
  const double rounding = 1e-9 * mdp.horizon() * agent.rewards.cwiseAbs().maxCoeff();
  LaneValues trials = LaneValues::Zero();
  for (int lane = 1; lane < kLanes; ++lane) trials[lane] = std::ldexp(1.0, lane - 1);
  trials /= TypicalShortfall(agent.rewards, agent.observation.counts, agent.rewards.maxCoeff());
  for (int round = 0; round < kMostRounds; ++round, trials *= std::ldexp(1.0, kLanes - 1)) {
    const SoftSweep::Batch& batch = sweep.Run(reward.weights * trials.matrix(), context);
    IRD_RETURN_IF_ERROR(context.Check());
    const LaneValues returns = reward.weights.transpose() * batch.totals;
    for (int lane = 1; lane < kLanes; ++lane) {
      agent.Adopt(batch, lane, trials[lane]);
      if (returns[lane] - returns[0] >= kCompetence * (best - returns[0]) - rounding) {
        return absl::OkStatus();
      }
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<Agent> RunAgent(const Mdp& mdp, const LinearReward& reward,
                               std::optional<double> rationality, SoftSweep& sweep,
                               const Context& context) {
  Agent agent = RecordSeen(mdp, reward);
  if (rationality) {
    const Vector weights = *rationality * reward.weights;
    agent.Adopt(sweep.Run(weights.replicate<1, kLanes>(), context), 0, *rationality);
    IRD_RETURN_IF_ERROR(context.Check());
  } else {
    IRD_RETURN_IF_ERROR(FindRationality(mdp, reward, sweep, context, agent));
  }
  return agent;
}

}  // namespace

absl::StatusOr<Observation> ObserveWritten(const Mdp& mdp, const Proxy& proxy,
                                           const Context& context) {
  // Check the names first, so that a misspelt one is not reported as a feature with no weight.
  if (const auto* named = std::get_if<NamedValues>(&proxy.reward)) {
    IRD_RETURN_IF_ERROR(mdp.features().Align(*named, "weights.values").status());
  }
  std::vector<std::string> unpriced;
  IRD_ASSIGN_OR_RETURN(Mdp training, LeaveOutUnpriced(mdp, proxy, unpriced));
  IRD_ASSIGN_OR_RETURN(const LinearReward reward, Linearize(training, proxy.reward, context));
  IRD_ASSIGN_OR_RETURN(SoftSweep sweep,
                       SoftSweep::Create(training, reward.features(training), context));
  IRD_ASSIGN_OR_RETURN(Agent agent, RunAgent(training, reward, proxy.rationality, sweep, context));
  Observation& observation = agent.observation;
  observation.unpriced = std::move(unpriced);
  const bool is_table = reward.extended.has_value();
  observation.evidence = WrittenReward{
      .training = std::move(training),
      .weights = is_table ? LeastSquares(observation.seen.values, agent.rewards) : reward.weights,
      .is_table = is_table,
      .rewards = std::move(agent.rewards),
      .totals = std::move(agent.totals),
      .length = agent.length,
      .log_partition = agent.log_partition};
  return std::move(observation);
}

absl::StatusOr<Observation> ObservePick(const Mdp& mdp, const Proxy& proxy, const Matrix& rejected,
                                        const Context& context) {
  IRD_ASSIGN_OR_RETURN(const LinearReward reward, Linearize(mdp, proxy.reward, context));
  IRD_ASSIGN_OR_RETURN(SoftSweep sweep, SoftSweep::Create(mdp, reward.features(mdp), context));
  IRD_ASSIGN_OR_RETURN(Agent agent, RunAgent(mdp, reward, proxy.rationality, sweep, context));
  Matrix weights = Matrix::Zero(rejected.rows(), reward.weights.size());
  weights.leftCols(rejected.cols()) = agent.observation.rationality * rejected;
  IRD_ASSIGN_OR_RETURN(const SoftSweep::Agents others, sweep.RunAll(weights, context));
  agent.observation.evidence = Pick{.totals = std::move(agent.totals),
                                    .rejected_totals = others.totals.leftCols(rejected.cols()),
                                    .log_partition = agent.log_partition};
  return std::move(agent.observation);
}

}  // namespace ird
