#include "tests/core/worlds.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "hwy/targets.h"

namespace ird::test {

GridSpec DrawnSpec(const std::vector<absl::string_view>& rows, int horizon) {
  const std::map<char, std::string> names = {{'.', "dirt"},  {'g', "grass"}, {'m', "mud"},
                                             {'L', "lava"},  {'k', "dirt"},  {'v', "gravel"},
                                             {'T', "target"}};
  std::set<char> symbols;
  for (const absl::string_view row : rows) symbols.insert(row.begin(), row.end());
  GridSpec spec{.horizon = horizon, .rows = rows, .start = Cell{0, 0}};
  for (const char symbol : symbols) {
    spec.terrains.push_back({.symbol = {symbol},
                             .blocked = symbol == '#',
                             .goal = symbol == 'T',
                             .keep_out = symbol == 'k'});
    if (names.contains(symbol)) spec.terrains.back().features[names.at(symbol)] = 1;
  }
  return spec;
}

SharedMdp Build(const GridSpec& spec) {
  return std::make_shared<Mdp>(Unwrap(Unwrap(BuildWorld(spec)).episodes()));
}

SharedMdp Drawn(const std::vector<absl::string_view>& rows, int horizon, Grid::Options options) {
  GridSpec spec = DrawnSpec(rows, horizon);
  spec.options = options;
  return Build(spec);
}

SharedMdp RandomTabular(int seed, const RandomShape& shape) {
  Random random(seed, "tabular");
  std::vector<int32_t> states, actions, next_states;
  std::vector<double> probabilities, initial(shape.states);
  for (int row = 0; row < shape.states * shape.actions; ++row) {
    double left = 1;
    for (int i = 1; i <= shape.outcomes; ++i) {
      states.push_back(row / shape.actions);
      actions.push_back(row % shape.actions);
      next_states.push_back(random.Below(shape.states));
      probabilities.push_back(i == shape.outcomes ? left : left * random.Uniform());
      left -= probabilities.back();
    }
  }
  initial[0] = shape.outcomes == 1 ? 1 : 0.7;
  initial[shape.states - 1] = 1 - initial[0];
  TabularSpec spec{shape.horizon, shape.states, shape.actions, states,
                   actions,       next_states,  probabilities, initial};
  const Matrix values =
      RandomNormal(random, shape.features, shape.states * shape.actions).array() + shape.shift;
  for (int f = 0; f < shape.features; ++f) {
    const bool by_action = shape.by_action && f == shape.features - 1;
    spec.features.push_back(
        {"f" + std::to_string(f),
         absl::MakeConstSpan(&values(f, 0), by_action ? values.cols() : shape.states)});
  }
  return std::make_shared<Mdp>(Unwrap(Unwrap(BuildWorld(spec)).episodes()));
}

SharedMdp RandomGrid(int seed, int width, int height, int horizon, Grid::Options options) {
  Random random(seed, "grid");
  std::vector<std::string> rows(height, std::string(width, '.'));
  for (std::string& row : rows) {
    for (char& cell : row) cell = "......ggg#"[random.Below(10)];
  }
  rows[0].replace(0, 2, "g.");
  rows.back().back() = 'T';
  GridSpec spec = DrawnSpec({rows.begin(), rows.end()}, horizon);
  const Matrix slope = RandomNormal(random, height, width);
  spec.layers.push_back({"slope", absl::MakeConstSpan(slope.data(), slope.size())});
  spec.options = options;
  return Build(spec);
}

std::vector<SharedMdp> Assorted(int seed, int horizon) {
  return {RandomTabular(seed, {.horizon = horizon}),
          RandomTabular(seed, {.outcomes = 1, .horizon = horizon}),
          RandomTabular(seed, {.outcomes = 1, .horizon = horizon, .by_action = false}),
          RandomGrid(seed, 4, 3, horizon, {}),
          RandomGrid(seed, 3, 3, horizon, {.diagonal = true}),
          RandomGrid(seed, 5, 2, horizon, {.slip = 0.3}),
          RandomGrid(seed, 3, 4, horizon, {.diagonal = true, .slip = 0.2})};
}

Matrix RandomNormal(Random& random, int rows, int columns) {
  return Matrix::NullaryExpr(rows, columns, [&] { return random.Normal(); });
}

Vector StepFeatures(const Mdp& mdp, int state, int action) {
  return mdp.lengths()[action] * mdp.features().rows().row(mdp.features().kind(state, action));
}

Matrix EnumerateTrajectories(const Mdp& mdp) {
  const auto count = static_cast<int>(std::pow(mdp.action_count(), mdp.horizon()));
  Matrix totals = Matrix::Zero(count, mdp.features().feature_count());
  for (int i = 0; i < count; ++i) {
    int state = mdp.initial()[0].state;
    for (int step = 0, digits = i; step < mdp.horizon(); ++step, digits /= mdp.action_count()) {
      const int action = digits % mdp.action_count();
      totals.row(i) += StepFeatures(mdp, state, action);
      mdp.ForEachOutcome(state, action, [&](int next, double /*chance*/) { state = next; });
    }
  }
  return totals;
}

Vector ExpectedTotals(const Mdp& mdp, const Policy& policy) {
  std::vector<double> mass(mdp.state_count()), shares(mdp.action_count());
  std::vector<double> lengths(mdp.features().kind_count());
  for (const auto& [state, chance] : mdp.initial()) mass[state] = chance;
  for (int step = 0; step < mdp.horizon(); ++step) {
    std::vector<double> next_mass(mass.size());
    for (int state = 0; state < mdp.state_count(); ++state) {
      policy.Probabilities(step, state, absl::MakeSpan(shares));
      for (int action = 0; action < mdp.action_count(); ++action) {
        const double flow = mass[state] * shares[action];
        lengths[mdp.features().kind(state, action)] += flow * mdp.lengths()[action];
        mdp.ForEachOutcome(state, action, [&](int next, double p) { next_mass[next] += flow * p; });
      }
    }
    mass = next_mass;
  }
  return mdp.features().rows().transpose() * Vector::Map(lengths.data(), std::ssize(lengths));
}

SoftAgent TextbookSoftAgent(const Mdp& mdp, const Vector& weights) {
  struct Table final : Policy {
    std::vector<std::vector<std::vector<double>>> shares;  // By step, state and action.
    void Probabilities(int step, int state, absl::Span<double> out) const override {
      std::ranges::copy(shares[step][state], out.begin());
    }
  } policy;
  policy.shares.resize(mdp.horizon());
  const Vector by_kind = mdp.features().rows() * weights;
  const std::vector<double> rates(by_kind.begin(), by_kind.end());
  std::vector<double> values(mdp.state_count());
  for (int step = mdp.horizon() - 1; step >= 0; --step) {
    const std::vector<double> later = values;
    for (int state = 0; state < mdp.state_count(); ++state) {
      std::vector<double> q(mdp.action_count());
      for (int a = 0; a < mdp.action_count(); ++a) {
        q[a] = mdp.lengths()[a] * rates[mdp.features().kind(state, a)];
        mdp.ForEachOutcome(state, a, [&](int next, double p) { q[a] += p * later[next]; });
      }
      const double best = std::ranges::max(q);
      double sum = 0;
      for (double& value : q) sum += value = std::exp(value - best);
      for (double& value : q) value /= sum;
      values[state] = best + std::log(sum);
      policy.shares[step].push_back(q);
    }
  }
  SoftAgent agent{.totals = ExpectedTotals(mdp, policy)};
  for (const auto& [state, chance] : mdp.initial()) agent.log_partition += chance * values[state];
  return agent;
}

void ForEachSimdTarget(const std::function<void()>& body) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    body();
  }
  hwy::SetSupportedTargetsForTest(0);
}

std::shared_ptr<const Observation> Observed(const SharedMdp& world, const Proxy& proxy) {
  return std::make_shared<Observation>(Unwrap(Observe(World(*world), proxy, {})));
}

std::shared_ptr<const Observation> Observed(const GridSpec& spec, const Proxy& proxy) {
  return std::make_shared<Observation>(Unwrap(Observe(Unwrap(BuildWorld(spec)), proxy, {})));
}

absl::StatusOr<Inference> InferFrom(const Observations& observations,
                                    const InferenceOptions& options, const Context& context,
                                    const ProgressCallback& progress) {
  return Infer(Unwrap(GatherEvidence(observations)), options, context, progress);
}

std::shared_ptr<const Belief> Learn(const Observations& observations,
                                    const InferenceOptions& options, const Limits& limits) {
  const RewardSamples samples = Unwrap(InferFrom(observations, options)).samples;
  return Import(observations, samples.names, samples.weights, options, limits);
}

std::shared_ptr<const Belief> Import(const Observations& observations,
                                     const std::vector<std::string>& names, const Matrix& samples,
                                     const InferenceOptions& options, const Limits& limits) {
  auto posterior =
      Unwrap(Posterior::Create(Unwrap(GatherEvidence(observations, names)), options, samples, {}));
  return std::make_shared<Belief>(Unwrap(Belief::Create(std::move(posterior), limits, {})));
}

RewardModel ModelOf(std::shared_ptr<const Belief> belief, const Risk& risk) {
  return Unwrap(RewardModel::Create(std::move(belief), risk, {}));
}

}  // namespace ird::test
