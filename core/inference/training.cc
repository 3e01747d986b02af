#include "core/inference/training.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>

#include "absl/container/flat_hash_map.h"
#include "core/compute/statistics.h"

namespace ird {
namespace {

// A feature whose range is further than this factor from the median gets a scale of its own.
constexpr double kScaleTolerance = 4;

// One written proxy's training states, over all the features.
struct View {
  const Observation* observation;
  Matrix seen;
};

Vector FeatureScales(const std::vector<View>& views, const Vector& magnitudes) {
  Vector ranges = Vector::Zero(magnitudes.size());
  for (const View& view : views) {
    ranges = ranges.cwiseMax(
        (view.seen.colwise().maxCoeff() - view.seen.colwise().minCoeff()).transpose());
  }
  std::vector<double> varying;
  for (Eigen::Index f = 0; f < ranges.size(); ++f) {
    if (ranges[f] > 1e-12 * magnitudes[f]) {
      varying.push_back(ranges[f]);
    } else {
      ranges[f] = magnitudes[f];
    }
  }
  const double median =
      varying.empty() ? 1 : SpreadOf(Vector::Map(varying.data(), varying.size())).median;
  return ranges.unaryExpr([&](double range) {
    const bool outlier = range > kScaleTolerance * median || range < median / kScaleTolerance;
    return range > 0 && outlier ? range : median;
  });
}

// The range of the pictured agent's reward over the RMS norm of the centred features.
double Sigma(const Observation& observation, const Matrix& scaled) {
  const Vector shares = observation.seen_counts / observation.seen_counts.sum();
  const Eigen::RowVectorXd mean = shares.transpose() * scaled;
  const double norm = std::sqrt(shares.dot((scaled.rowwise() - mean).rowwise().squaredNorm()));
  const double range = observation.seen_rewards.maxCoeff() - observation.seen_rewards.minCoeff();
  const bool flat = range <= 1e-12 * observation.seen_rewards.cwiseAbs().maxCoeff() || norm < 1e-12;
  return flat ? 1 : observation.rationality * range / norm;
}

Matrix SilentProjection(const Matrix& covariance) {
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(covariance);
  const double floor = 1e-10 * std::max(solver.eigenvalues().maxCoeff(), 1e-10);
  const Matrix basis =
      solver.eigenvectors().leftCols((solver.eigenvalues().array() <= floor).count());
  return Multiply(basis, Matrix(basis.transpose()));
}

void FindBest(const View& first, Training& training) {
  const Vector& rewards = first.observation->seen_rewards;
  training.best_reward = rewards.maxCoeff();
  const double rounding = 1e-12 * rewards.cwiseAbs().maxCoeff();
  const Vector ties = (rewards.array() >= training.best_reward - rounding)
                          .select(first.observation->seen_counts, 0);
  training.best = first.seen.transpose() * ties / ties.sum();
  training.rationality = first.observation->rationality;
}

}  // namespace

std::optional<Training> SurveyTraining(const Observations& observations,
                                       const std::vector<std::string>& names) {
  const int width = static_cast<int>(names.size());
  std::vector<View> views;
  Vector anywhere = Vector::Zero(width);  // Magnitudes, also where training does not reach.
  for (const auto& observation : observations) {
    const std::vector<int> positions = Positions(observation->names(), names);
    const Vector seen = observation->seen.cwiseAbs().colwise().maxCoeff();
    anywhere(positions) =
        anywhere(positions).cwiseMax(seen).cwiseMax(observation->training->features().Magnitudes());
    if (observation->is_written()) {
      views.push_back({observation.get(), Widen(observation->seen, positions, width)});
    }
  }
  if (views.empty()) return std::nullopt;

  Training training{.seen = Matrix(0, width), .scales = FeatureScales(views, anywhere), .sigma = 0};
  Matrix covariance = Matrix::Zero(width, width);
  for (const View& view : views) {
    const Matrix scaled = view.seen * training.scales.cwiseInverse().asDiagonal();
    training.sigma = std::max(training.sigma, Sigma(*view.observation, scaled));
    covariance += Covariance(scaled);
    training.seen.conservativeResize(training.seen.rows() + view.seen.rows(), Eigen::NoChange);
    training.seen.bottomRows(view.seen.rows()) = view.seen;
  }
  training.magnitudes = training.seen.cwiseAbs().colwise().maxCoeff();
  training.silent = SilentProjection(covariance);
  FindBest(views[0], training);
  return training;
}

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

std::vector<std::string> FeatureNames(const Observations& observations) {
  std::vector<std::string> names;
  for (const auto& observation : observations) {
    const std::vector<int> positions = Positions(observation->names(), names);
    for (size_t f = 0; f < positions.size(); ++f) {
      if (positions[f] < 0) names.push_back(observation->names()[f]);
    }
  }
  return names;
}

std::vector<int> Positions(const std::vector<std::string>& names,
                           const std::vector<std::string>& among) {
  absl::flat_hash_map<absl::string_view, int> index;
  for (int i = 0; i < std::ssize(among); ++i) index.emplace(among[i], i);
  std::vector<int> positions;
  positions.reserve(names.size());
  for (const std::string& name : names) {
    const auto found = index.find(name);
    positions.push_back(found != index.end() ? found->second : -1);
  }
  return positions;
}

Matrix Widen(const Matrix& rows, const std::vector<int>& positions, int width) {
  Matrix wide = Matrix::Zero(rows.rows(), width);
  wide(Eigen::all, positions) = rows;
  return wide;
}

}  // namespace ird
