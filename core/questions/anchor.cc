#include "core/questions/anchor.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

namespace ird {
namespace {

// The least weights that give a reward of 1 to each row that is counted, or zeros if none do.
Vector ConstantWeights(const Matrix& rows, const Vector& counts) {
  const Vector counted = (counts.array() > 0).cast<double>();
  Matrix scaled = counted.asDiagonal() * rows;
  const Vector norms = scaled.colwise().norm().transpose().cwiseMax(1e-100);
  scaled.array().rowwise() /= norms.transpose().array();
  // A slight ridge settles repeated features, and a second pass takes out its bias.
  Matrix gram = Multiply(scaled.transpose(), scaled);
  gram.diagonal().array() += 1e-9;
  const Eigen::LLT<Matrix> solver(gram);
  Vector weights = Vector::Zero(rows.cols());
  for (int pass = 0; pass < 2; ++pass) {
    weights += solver.solve(scaled.transpose() * (counted - scaled * weights));
  }
  if ((scaled * weights - counted).lpNorm<Eigen::Infinity>() > 1e-6) weights.setZero();
  return weights.cwiseQuotient(norms);
}

NamedValues PricesOf(const Observation& written) {
  Vector weights = *written.weights;
  if (!written.site) {
    weights -= written.seen_rewards.maxCoeff() * ConstantWeights(written.seen, written.seen_counts);
  }
  NamedValues prices;
  for (int feature = 0; feature < weights.size(); ++feature) {
    if (written.seen.col(feature).isZero(0)) continue;
    prices[written.names()[feature]] = weights[feature];
  }
  return prices;
}

}  // namespace

Matrix AnchoredWeights(const Belief& belief, const FeatureTable& features, double best_reward) {
  const Vector excess = belief.best_rewards().array() - best_reward;
  return belief.weights() -
         excess * ConstantWeights(features.rows(), features.counts()).transpose();
}

Matrix CountingWeights(const Belief& belief, const FeatureTable& features) {
  const Posterior& posterior = belief.posterior();
  if (!posterior.training() || posterior.samples().chain_count == 0) return belief.weights();
  const double best = posterior.training()->best_reward * posterior.rationality();
  return AnchoredWeights(belief, features, best) / posterior.rationality();
}

NamedValues WrittenPrices(const Posterior& posterior, const std::vector<std::string>& names) {
  NamedValues prices;
  for (const auto& observation : posterior.observations()) {
    if (!observation->is_written() || !observation->weights) continue;
    const NamedValues own = PricesOf(*observation);
    // The features that it shares with earlier proxies give the rate between their units.
    double earlier_sum = 0;
    double own_sum = 0;
    for (const auto& [name, price] : own) {
      if (!prices.contains(name)) continue;
      earlier_sum += std::abs(prices[name]);
      own_sum += std::abs(price);
    }
    const double rate = earlier_sum > 0 && own_sum > 0
                            ? earlier_sum / own_sum
                            : observation->rationality / posterior.rationality();
    for (const auto& [name, price] : own) prices.try_emplace(name, rate * price);
  }
  std::erase_if(prices, [&](const auto& entry) { return !std::ranges::count(names, entry.first); });
  return prices;
}

}  // namespace ird
