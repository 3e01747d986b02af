#include "core/planning/cvar_master.h"

#include <ClpSimplex.hpp>
#include <algorithm>
#include <mutex>
#include <numeric>

#include "absl/strings/str_cat.h"
#include "core/risk/cvar.h"

namespace ird {
namespace {

// The adversary of a single policy: equal weights on its worst samples.
Vector WorstSamples(const Vector& returns, double alpha) {
  const double tail = TailSize(returns.size(), alpha);
  const auto whole = std::min(static_cast<Eigen::Index>(tail), returns.size() - 1);
  std::vector<int> order(returns.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::nth_element(order, order.begin() + whole, {}, [&](int i) { return returns[i]; });
  Vector weights = Vector::Zero(returns.size());
  for (Eigen::Index i = 0; i <= whole; ++i) weights[order[i]] = std::min(tail - i, 1.0) / tail;
  return weights;
}

// Solves the adversary's problem: minimise z such that z ≥ returns.row(k) · q for every k, with q
// in [0, 1] summing to `tail`. This form has a constraint per policy, not per sample, and the
// constraints' duals are the lottery's shares. `cvars` is by policy.
absl::StatusOr<Lottery> SolveWithClp(const Matrix& returns, double alpha, const Vector& cvars) {
  const int policies = static_cast<int>(returns.rows()), samples = static_cast<int>(returns.cols());
  const double tail = TailSize(samples, alpha);
  // Normalise the returns, since Clp's tolerances are absolute.
  const double centre = returns.mean();
  const double scale = std::max((returns.array() - centre).abs().maxCoeff(), 1e-300);
  Matrix columns(samples + 1, policies + 1);
  columns.topLeftCorner(samples, policies) = (returns.transpose().array() - centre) / scale;
  columns.col(policies).setOnes();
  columns.row(samples) << Eigen::RowVectorXd::Constant(policies, -1), 0;
  std::vector<int> rows(columns.size());
  std::vector<CoinBigIndex> starts(samples + 2);
  for (int i = 0; i < std::ssize(rows); ++i) rows[i] = i % (policies + 1);
  for (int i = 0; i < std::ssize(starts); ++i) starts[i] = i * (policies + 1);
  std::vector<double> low(samples + 1, 0.0), high(samples + 1, 1.0), cost(samples + 1, 0.0);
  low.back() = -COIN_DBL_MAX;
  high.back() = COIN_DBL_MAX;
  cost.back() = 1;
  std::vector<double> row_low(policies + 1, -COIN_DBL_MAX), row_high(policies + 1, 0.0);
  row_low.back() = row_high.back() = tail;

  static std::mutex mutex;  // Clp's factorisation keeps static counters.
  const std::lock_guard lock(mutex);
  ClpSimplex model;
  model.setLogLevel(0);
  model.loadProblem(samples + 1, policies + 1, starts.data(), rows.data(), columns.data(),
                    low.data(), high.data(), cost.data(), row_low.data(), row_high.data());
  model.scaling(0);
  model.setPrimalTolerance(1e-9);
  model.setDualTolerance(1e-9);
  // Start from the best single policy's answer, which is dual feasible.
  Eigen::Index best = 0;
  cvars.maxCoeff(&best);
  const Vector worst = WorstSamples(returns.row(best), alpha);
  int edge = -1;
  model.createStatus();
  for (int i = 0; i < samples; ++i) {
    model.setColumnStatus(i, worst[i] > 0 ? ClpSimplex::atUpperBound : ClpSimplex::atLowerBound);
    if (worst[i] > 0 && (edge < 0 || returns(best, i) > returns(best, edge))) edge = i;
  }
  model.setColumnStatus(edge, ClpSimplex::basic);
  model.setColumnStatus(samples, ClpSimplex::basic);
  model.setRowStatus(static_cast<int>(best), ClpSimplex::atUpperBound);
  model.setRowStatus(policies, ClpSimplex::atLowerBound);
  model.dual();
  if (!model.isProvenOptimal()) {
    return absl::InternalError(absl::StrCat("the linear program ended in state ", model.status()));
  }
  Lottery lottery{
      .shares = (-Vector::Map(model.dualRowSolution(), policies)).cwiseMax(0),
      .adversary = Vector::Map(model.primalColumnSolution(), samples).cwiseMax(0).cwiseMin(1)};
  lottery.shares /= lottery.shares.sum();
  lottery.adversary /= lottery.adversary.sum();
  lottery.value = Cvar(returns.transpose() * lottery.shares, alpha);
  return lottery;
}

}  // namespace

absl::StatusOr<Lottery> BestLottery(const Matrix& returns, double alpha) {
  Vector values(returns.rows());
  for (Eigen::Index k = 0; k < returns.rows(); ++k) values[k] = Cvar(returns.row(k), alpha);
  Eigen::Index best = 0;
  Lottery single{.value = values.maxCoeff(&best)};
  single.shares = Vector::Unit(returns.rows(), best);
  single.adversary = WorstSamples(returns.row(best), alpha);
  // Often the best policy is also the best against its own worst samples, and no lottery beats it.
  const Vector against = returns * single.adversary;
  if (against.maxCoeff() <= against[best]) return single;
  return SolveWithClp(returns, alpha, values);
}

}  // namespace ird
