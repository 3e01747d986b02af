#include "core/inference/training.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/status.h"
#include "core/compute/statistics.h"
#include "core/inference/options.h"
#include "core/mdp/checks.h"

namespace ird {
namespace {

// A feature whose range is further than this factor from the median gets a scale of its own.
constexpr double kScaleTolerance = 4;

Vector Magnitudes(const Matrix& rows) {
  Vector largest = Vector::Zero(rows.cols());
  for (const auto& row : rows.rowwise()) largest = largest.cwiseMax(row.transpose().cwiseAbs());
  return largest;
}

// Solves rows × x = targets. Returns zeros if there is no exact solution.
Vector SolveExactly(const Matrix& rows, const Vector& targets) {
  const Vector solution = LeastSquares(rows, targets);
  const bool exact = (rows * solution - targets).isZero(1e-6);
  // Round tiny weights to 0, or rounding error would be taken for a share of terrain.
  return (exact && rows.rows() > 0)
             ? Vector((solution.cwiseProduct(Magnitudes(rows)).array().abs() > 1e-7)
                          .select(solution, 0))
             : Vector::Zero(rows.cols());
}

// The designer's units per unit of `own`: the median ratio over the weights that it shares with
// earlier proxies. If it shares none, the two agents are taken to be equally rational.
double UnitRate(const Training& training, const Observation& own,
                const std::vector<int>& positions) {
  const Vector& weights = own.written()->weights;
  const Vector ratios = training.centre(positions).cwiseQuotient(weights);
  const Vector presence =
      (own.seen.values.array() != 0).cast<double>().matrix().transpose() * own.counts;
  const Vector shares = (ratios.array() > 0 && ratios.array().isFinite()).select(presence, 0);
  return shares.isZero(0) ? own.rationality / training.rationality
                          : WeightedQuantile(ratios, shares, 0.5);
}

void AddWritten(const Evidence& evidence, int index, Training& training) {
  const Observation& observation = *evidence.observations[index];
  const WrittenReward& written = *observation.written();
  const std::vector<int> positions = Positions(observation.names(), evidence.names);
  const Matrix rows = evidence.Widen(observation, observation.seen.values);
  if (training.rows.rows() == 0) {
    training.rationality = observation.rationality;
    training.best_reward = written.rewards.maxCoeff();
    training.typical_cost =
        TypicalShortfall(written.rewards, observation.counts, training.best_reward);
    const double rounding = 1e-12 * written.rewards.cwiseAbs().maxCoeff();
    const Vector ties =
        (written.rewards.array() >= training.best_reward - rounding).select(observation.counts, 0);
    training.best = rows.transpose() * ties / ties.sum();
  } else {
    training.unit_rates[index] = UnitRate(training, observation, positions);
  }
  const double rate = training.unit_rates[index];
  const Vector magnitudes = Magnitudes(rows);
  for (int f = 0; f < std::ssize(positions); ++f) {
    if (training.magnitudes[positions[f]] > 0 || magnitudes[positions[f]] == 0) continue;
    training.centre[positions[f]] = rate * written.weights[f];
  }
  training.magnitudes = training.magnitudes.cwiseMax(magnitudes);

  const Eigen::Index count = rows.rows(), total = training.rows.rows() + count;
  training.rows.conservativeResize(total, Eigen::NoChange);
  training.counts.conservativeResize(total);
  training.rewards.conservativeResize(total);
  training.rows.bottomRows(count) = rows;
  training.counts.tail(count) = observation.counts;
  training.rewards.tail(count) = rate * written.rewards;
}

void FindConstant(const Evidence& evidence, Training& training) {
  std::vector<int> ground;
  int row = 0;
  for (const auto& observation : evidence.observations) {
    for (int i = 0; observation->written() != nullptr && i < observation->seen.size(); ++i, ++row) {
      if (observation->seen.roles[i] == Role::kGround) ground.push_back(row);
    }
  }
  training.constant = ConstantWeights(training.rows);
  training.constant_is_free = !training.constant.isZero(0);
  if (!training.constant_is_free) training.constant = ConstantWeights(training.rows(ground, kAll));
  if (training.constant.isZero(0)) return;

  // New terrain, in a price list or a pick, takes the share that known terrain leaves of its cell.
  Eigen::ArrayX<bool> known = training.magnitudes.array() > 0;
  for (const auto& observation : evidence.observations) {
    if (observation->written() != nullptr) continue;
    Matrix rows = evidence.Widen(*observation, observation->seen.values);
    const Vector shares = 1 - (rows * training.constant).array();
    rows = rows * known.select(0, Vector::Ones(known.size())).asDiagonal();
    std::vector<int> uncovered;
    for (int i = 0; i < rows.rows(); ++i) {
      if (shares[i] > 0.5 && !rows.row(i).isZero(0)) uncovered.push_back(i);
    }
    training.constant += SolveExactly(rows(uncovered, kAll), shares(uncovered));
    known = known || Magnitudes(rows).array() > 0;
    if (observation->price_list() == nullptr) continue;
    for (const int f : Positions(observation->price_list()->unmapped, evidence.names)) {
      if (!std::exchange(known[f], true)) training.constant[f] = 1;
    }
  }
}

// Fills in training.written, in the order of the observations so that the newest price wins.
// Returns the largest product of a price and the most that a cell has of its feature.
double AddStatements(const Evidence& evidence, Training& training) {
  double dearest = 0;
  std::vector<uint8_t> priced(evidence.names.size());
  for (int index = 0; index < std::ssize(evidence.observations); ++index) {
    const Observation& observation = *evidence.observations[index];
    const std::vector<int> positions = Positions(observation.names(), evidence.names);
    const Vector magnitudes = Magnitudes(observation.seen.values);
    const NamedValues prices = evidence.PricesOf(index);
    for (int f = 0; f < std::ssize(positions); ++f) {
      const int position = positions[f];
      if (const auto price = prices.find(observation.names()[f]); price != prices.end()) {
        const bool unmapped =
            std::ranges::count(observation.price_list()->unmapped, price->first) > 0;
        const double magnitude = unmapped && training.magnitudes[position] == 0 ? 1 : magnitudes[f];
        training.magnitudes[position] = std::max(training.magnitudes[position], magnitude);
        training.written[position] =
            price->second + training.best_reward * training.constant[position];
        dearest = std::max(dearest, std::abs(price->second) * magnitude);
        priced[position] = 1;
      } else if (observation.written() != nullptr && magnitudes[f] > 0) {
        const bool replaces = std::exchange(priced[position], 0) != 0;
        if (observation.written()->is_table) {
          if (replaces) training.written[position].reset();
        } else if (replaces || !training.written[position]) {
          training.written[position] =
              training.unit_rates[index] * observation.written()->weights[f];
        }
      }
    }
  }
  return dearest;
}

Vector FeatureScales(const Evidence& evidence) {
  Vector ranges = Vector::Zero(std::ssize(evidence.names)), magnitudes = ranges;
  for (const auto& observation : evidence.observations) {
    const std::vector<int> positions = Positions(observation->names(), evidence.names);
    const Matrix& rows = observation->seen.values;
    magnitudes(positions) = magnitudes(positions).cwiseMax(Magnitudes(rows));
    if (observation->written() == nullptr) continue;
    // Include the states that training does not reach.
    magnitudes(positions) =
        magnitudes(positions).cwiseMax(observation->written()->training.features().Magnitudes());
    ranges(positions) = ranges(positions).cwiseMax(
        (rows.colwise().maxCoeff() - rows.colwise().minCoeff()).transpose());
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
  const Vector& rewards = observation.written()->rewards;
  const Vector shares = observation.counts / observation.counts.sum();
  const Eigen::RowVectorXd mean = shares.transpose() * scaled;
  const double norm = std::sqrt(shares.dot((scaled.rowwise() - mean).rowwise().squaredNorm()));
  const double range = rewards.maxCoeff() - rewards.minCoeff();
  const bool flat = range <= 1e-12 * rewards.cwiseAbs().maxCoeff() || norm < 1e-12;
  return flat ? 1 : observation.rationality * range / norm;
}

void ShapePrior(const Evidence& evidence, double dearest_price, Training& training) {
  const Eigen::Index width = std::ssize(evidence.names);
  training.scales = FeatureScales(evidence);
  if (training.rows.rows() == 0) {
    training.sigma = std::max(2 * training.rationality * dearest_price, 1.0);
    training.silent = Matrix::Identity(width, width);
    return;
  }
  training.sigma = 0;
  Matrix covariance = Matrix::Zero(width, width);
  for (const auto& observation : evidence.observations) {
    if (observation->written() == nullptr) continue;
    const Matrix scaled = evidence.Widen(*observation, observation->seen.values) *
                          training.scales.cwiseInverse().asDiagonal();
    training.sigma = std::max(training.sigma, Sigma(*observation, scaled));
    covariance += Covariance(scaled);
  }
  if (AreFewAndNoisy(training.rows))
    covariance.diagonal() += (training.rows.array() != 0).colwise().any().cast<double>().matrix();
  training.silent = NullSpace(covariance);
}

std::optional<Training> Summarize(const Evidence& evidence) {
  const auto first = std::ranges::find(evidence.observations, nullptr, &Observation::pick);
  if (first == evidence.observations.end()) return std::nullopt;
  const Vector zeros = Vector::Zero(std::ssize(evidence.names));
  Training training{.rationality = (*first)->rationality,
                    .unit_rates = std::vector<double>(evidence.observations.size(), 1.0),
                    .rows = Matrix(0, zeros.size()),
                    .best = zeros,
                    .typical_cost = 1 / (*first)->rationality,
                    .magnitudes = zeros,
                    .centre = zeros,
                    .written = std::vector<std::optional<double>>(zeros.size())};
  for (int index = 0; index < std::ssize(evidence.observations); ++index) {
    if (evidence.observations[index]->written() != nullptr) AddWritten(evidence, index, training);
  }
  FindConstant(evidence, training);
  ShapePrior(evidence, AddStatements(evidence, training), training);
  return training;
}

absl::Status CheckNames(const std::vector<std::string>& names,
                        const std::vector<std::string>& needed) {
  constexpr absl::string_view kField = "samples.feature_names";
  IRD_RETURN_IF_ERROR(CheckRange(std::ssize(names), 1, kMaxInferredFeatures, kField));
  const std::vector<int> firsts = Positions(names, names);
  for (int f = 0; f < std::ssize(names); ++f) {
    const std::string field = absl::StrCat(kField, "[", f, "]");
    IRD_RETURN_IF_ERROR(CheckFeatureName(names[f], field));
    if (firsts[f] != f) return Invalid(field, "\"", names[f], "\" is given twice");
  }
  const std::vector<int> positions = Positions(needed, names);
  const auto missing = std::ranges::find(positions, -1);
  if (missing == positions.end()) return absl::OkStatus();
  return Invalid(kField, "\"", needed[missing - positions.begin()],
                 "\" is missing, and every feature of the proxies' MDPs needs a weight");
}

}  // namespace

NamedValues Evidence::PricesOf(int index) const {
  const Observation& observation = *observations[index];
  if (observation.price_list() == nullptr) return {};
  NamedValues prices = observation.price_list()->prices;
  for (int other = 0; other < std::ssize(observations); ++other) {
    const bool earlier_list = other < index && observations[other]->price_list() != nullptr;
    if (earlier_list || observations[other]->written() != nullptr) return prices;
  }
  for (int f = 0; f < std::ssize(observation.names()); ++f) {
    const std::string& name = observation.names()[f];
    if (prices.contains(name) || std::ranges::count(observation.unpriced, name) > 0) continue;
    if (!observation.seen.values.col(f).isZero(0)) prices[name] = 0;
  }
  return prices;
}

Matrix Evidence::Widen(const Observation& observation, const Matrix& rows) const {
  return ird::Widen(rows, Positions(observation.names(), names), static_cast<int>(names.size()));
}

int64_t Evidence::row_bytes() const {
  int64_t rows = 0;
  for (const auto& observation : observations) rows += observation->seen.size();
  return sizeof(double) * rows * (names.size() + 1);
}

absl::StatusOr<Evidence> GatherEvidence(Observations observations, std::vector<std::string> names,
                                        const Context& context) {
  std::vector<std::string> needed;
  for (const auto& observation : observations) {
    const std::vector<int> positions = Positions(observation->names(), needed);
    for (size_t f = 0; f < positions.size(); ++f) {
      if (positions[f] < 0) needed.push_back(observation->names()[f]);
    }
  }
  if (!names.empty()) {
    IRD_RETURN_IF_ERROR(CheckNames(names, needed));
  } else if (needed.empty() || needed.size() > kMaxInferredFeatures) {
    return Invalid("proxy_rewards", "their MDPs have ", needed.size(),
                   " features, but inference needs from 1 to ", kMaxInferredFeatures);
  }
  Evidence evidence{std::move(observations), std::move(names.empty() ? needed : names)};
  const int64_t width = std::ssize(evidence.names);
  IRD_RETURN_IF_ERROR(
      context.MakeRoom(3 * evidence.row_bytes() + 3 * sizeof(double) * width * width));
  evidence.training = Summarize(evidence);
  return evidence;
}

bool AreFewAndNoisy(const Matrix& rows) {
  const Eigen::Index used = (rows.array() != 0).colwise().any().count();
  const Eigen::Index dense = (rows.array() != 0).colwise().all().count();
  return rows.rows() >= 16 && rows.rows() <= 1.2 * dense && dense >= 0.9 * used;
}

Vector ConstantWeights(const Matrix& rows) { return SolveExactly(rows, Vector::Ones(rows.rows())); }

}  // namespace ird
