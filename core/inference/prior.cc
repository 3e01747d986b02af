#include "core/inference/prior.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "base/status.h"
#include "core/compute/statistics.h"
#include "core/mdp/checks.h"

namespace ird {
namespace {

// How far off a written reward may be, as a share of its distance from the median state's.
constexpr double kWrittenDeviation = 0.3;
// A price's deviation, as a share of the price. Its CVaR at α = 0.8 is then 1.4% above the price.
constexpr double kPriceDeviation = 0.01;
// Of the best row's distance from the median. A closer tie is not held any more tightly.
constexpr double kLeastGap = 0.02;
constexpr int kMostCuts = 3;  // Of each set of rows in GroupRows.

struct Groups {
  Matrix rows;
  Vector rewards;
};

// Tying each row of raw observations to its written reward would also force the weights of its
// noise to 0, so that anything new would seem harmless. Instead, rows that have the same features
// are cut into a few groups at the widest gaps in their reward. Returns each group's mean.
Groups GroupRows(const Training& training) {
  std::map<std::vector<bool>, std::vector<int>> alike;
  for (int row = 0; row < training.rows.rows(); ++row) {
    std::vector<bool> present;
    for (const double value : training.rows.row(row)) present.push_back(value != 0);
    alike[present].push_back(row);
  }
  std::vector<std::vector<int>> groups;
  for (auto& [present, rows] : alike) {
    std::ranges::stable_sort(rows, {}, [&](int row) { return training.rewards[row]; });
    const auto gap = [&, &rows = rows](int i) {
      return training.rewards[rows[i]] - training.rewards[rows[i - 1]];
    };
    std::vector<int> cuts(rows.size() - 1);
    std::iota(cuts.begin(), cuts.end(), 1);
    std::erase_if(cuts, [&](int i) { return gap(i) == 0; });
    std::ranges::stable_sort(cuts, std::greater(), gap);
    cuts.resize(std::min<size_t>(cuts.size(), kMostCuts));
    cuts.insert(cuts.end(), {0, static_cast<int>(rows.size())});
    std::ranges::sort(cuts);
    for (size_t i = 1; i < cuts.size(); ++i) {
      groups.emplace_back(rows.begin() + cuts[i - 1], rows.begin() + cuts[i]);
    }
  }
  Groups means{Matrix(groups.size(), training.rows.cols()), Vector(groups.size())};
  for (int i = 0; i < std::ssize(groups); ++i) {
    means.rows.row(i) = training.rows(groups[i], kAll).colwise().mean();
    means.rewards[i] = training.rewards(groups[i]).mean();
  }
  return means;
}

// Adds the evidence that each group's reward is as written, up to a common constant, to a Gaussian
// over the scaled weights. `pull` is that Gaussian's precision times its mean.
void AddWrittenRewards(const Training& training, Matrix& precision, Vector& pull) {
  const bool few = training.silent.rows() - training.silent.cols() <= kFewFeatures;
  const Groups groups = few ? Groups{training.rows, training.rewards} : GroupRows(training);
  const Matrix rows = groups.rows * training.scales.cwiseInverse().asDiagonal();
  const double median = WeightedQuantile(training.rewards, training.counts, 0.5);
  const Vector rewards = training.rationality * (groups.rewards.array() - median);
  const Vector distances = rewards.cwiseAbs();
  const double rounding = 1e-9 * training.rationality * groups.rewards.cwiseAbs().maxCoeff();
  const Vector apart = (distances.array() > rounding).cast<double>();
  if (apart.isZero(0)) return;
  const double least =
      std::max(WeightedQuantile(distances, apart, 0.25), 1e-5 * distances.maxCoeff());

  // Weight the rows by their leverage, so that many similar rows count as one and a rare row counts
  // in full.
  const double count = rows.rows();
  const Vector leverages =
      (1 + SquaredDistances(rows, Vector::Constant(rows.rows(), 1 / count)).array()) / count;
  const Vector weights =
      leverages.array() / (kWrittenDeviation * distances.array().max(least)).square();
  const Vector centre = rows.transpose() * weights / weights.sum();
  precision += Scatter(rows, weights, centre);
  pull += (rows.rowwise() - centre.transpose()).transpose() * weights.cwiseProduct(rewards);

  // Where the runner-up is nearly as good as the best row, those deviations would leave their order
  // in doubt, and a robot might stay on cheap ground short of its goal. So their gap is held too.
  Eigen::Index best = 0, next = 0;
  const double top = rewards.maxCoeff(&best);
  const double gap =
      top - (rewards.array() < top - rounding).select(rewards, -HUGE_VAL).maxCoeff(&next);
  if (!few || gap >= kWrittenDeviation * top) return;
  const Vector step = (rows.row(best) - rows.row(next)).transpose();
  const double weight = std::pow(kWrittenDeviation * std::max(gap, kLeastGap * top), -2);
  precision += weight * step * step.transpose();
  pull += weight * gap * step;
}

// The prior over the scaled weights. The result's `root` holds the covariance, not its root.
Gaussian DefaultPrior(const Training& training, PriorKind kind) {
  const Eigen::Index size = training.scales.size();
  const Matrix identity = Matrix::Identity(size, size);
  const Matrix silent = Multiply(training.silent, Matrix(training.silent.transpose()));
  const double variance = training.sigma * training.sigma,
               widening = kUnseenWidening * kUnseenWidening;
  if (kind == PriorKind::kZeroMean || training.rows.rows() == 0) {
    return {Vector::Zero(size), variance * (identity + (widening - 1) * silent)};
  }
  Matrix precision = (identity - (1 - 1 / widening) * silent) / variance;
  Vector pull = precision * (training.rationality * training.centre.cwiseProduct(training.scales));
  AddWrittenRewards(training, precision, pull);
  const Eigen::LLT<Matrix> solver(precision);
  return {solver.solve(pull), solver.solve(identity)};
}

absl::StatusOr<Gaussian> PriorOfFeatures(const Evidence& evidence,
                                         const InferenceOptions& options) {
  const std::vector<std::string>& names = evidence.names;
  IRD_ASSIGN_OR_RETURN(const Vector means,
                       AlignByName(options.prior_mean, names, "options.prior.mean"));
  IRD_ASSIGN_OR_RETURN(const Vector deviations,
                       AlignByName(options.prior_stddev, names, "options.prior.stddev"));
  const Eigen::Index size = std::ssize(names);
  const bool complete = std::ssize(options.prior_stddev) == size;
  const bool has_default = evidence.training && !complete;
  Gaussian prior = has_default ? DefaultPrior(*evidence.training, options.prior_kind)
                               : Gaussian{Vector::Zero(size), Matrix::Identity(size, size)};
  Vector units =
      has_default ? Vector(evidence.training->scales.cwiseInverse()) : Vector::Ones(size);
  prior.mean = prior.mean.cwiseProduct(units);
  for (Eigen::Index f = 0; f < size; ++f) {
    const bool set = options.prior_stddev.contains(names[f]);
    if (set || options.prior_mean.contains(names[f])) prior.mean[f] = means[f];
    if (set) {
      IRD_RETURN_IF_ERROR(
          CheckPositive(deviations[f], absl::StrCat("options.prior.stddev[\"", names[f], "\"]")));
      prior.root.row(f).setZero();
      prior.root.col(f) = Vector::Unit(size, f);
      units[f] = deviations[f];
    } else if (!has_default) {
      return Invalid("options.prior.stddev", "\"", names[f],
                     "\" is missing: choices with no written proxy need a complete prior");
    }
  }
  // A ridge at the level of rounding error, so that the Cholesky factorisation succeeds.
  prior.root.diagonal() *= 1 + 1e-13;
  prior.root = units.asDiagonal() * Matrix(prior.root.llt().matrixL());
  return prior;
}

struct Price {
  int feature;
  double price;
};

// Fills in prior.columns, and returns the price that each added column holds.
std::vector<Price> AssignColumns(const Evidence& evidence, Prior& prior) {
  const int width = static_cast<int>(evidence.names.size());
  std::vector<Price> added;
  std::vector<int> columns(width);
  std::iota(columns.begin(), columns.end(), 0);
  for (int index = 0; index < std::ssize(evidence.observations); ++index) {
    const Observation& observation = *evidence.observations[index];
    const std::vector<int> positions = Positions(observation.names(), evidence.names);
    const NamedValues prices = evidence.PricesOf(index);
    for (int f = 0; f < std::ssize(positions); ++f) {
      int& column = columns[positions[f]];
      if (const auto price = prices.find(observation.names()[f]); price != prices.end()) {
        if (column >= width && added[column - width].price == price->second) continue;
        column = width + static_cast<int>(added.size());
        added.push_back({positions[f], price->second});
      } else if (observation.written() != nullptr && !observation.seen.values.col(f).isZero(0)) {
        column = positions[f];
      }
    }
    prior.columns.push_back(columns);
  }
  return added;
}

}  // namespace

absl::StatusOr<Prior> MakePrior(const Evidence& evidence, const InferenceOptions& options) {
  IRD_ASSIGN_OR_RETURN(const Gaussian base, PriorOfFeatures(evidence, options));
  Prior prior;
  const std::vector<Price> prices = AssignColumns(evidence, prior);
  const Eigen::Index width = base.mean.size(), size = width + std::ssize(prices);
  if (size > 3 * kMaxInferredFeatures) {
    return Invalid(
        "proxy_rewards", "their price lists set ", prices.size(),
        " prices between them, which is too many: leave out the lists that were replaced");
  }
  prior.mean = Vector::Zero(size);
  prior.root = Matrix::Zero(size, size);
  prior.mean.head(width) = base.mean;
  prior.root.topLeftCorner(width, width) = base.root;
  for (Eigen::Index column = width; column < size; ++column) {
    const Training& training = *evidence.training;
    const auto [feature, price] = prices[column - width];
    // A price is measured from the goal's reward, which is as uncertain as the other weights.
    const Vector goal = training.constant[feature] * training.best;
    const double magnitude = training.magnitudes[feature] > 0 ? training.magnitudes[feature] : 1;
    const double size_of_price =
        std::max(std::abs(price), 1e-3 * training.typical_cost / magnitude);
    prior.mean[column] = training.rationality * price + goal.dot(base.mean);
    prior.root.row(column).head(width) = goal.transpose() * base.root;
    prior.root(column, column) = kPriceDeviation * training.rationality * size_of_price;
  }
  return prior;
}

}  // namespace ird
