#include "core/inference/jumps.h"

#include <Eigen/Cholesky>
#include <Eigen/QR>
#include <algorithm>
#include <cmath>

#include "core/compute/kernels.h"
#include "core/compute/statistics.h"

namespace ird {
namespace {

constexpr int kMostProbes = 16;
constexpr int kMostRowsPerPick = 64;
// A peak takes about a fifteenth of the range that is proposed, so with this many tries between
// draws a chain changes sides about as often as independent draws would.
constexpr int kFreshTries = 14;
constexpr int kLocalTries = 4;
constexpr int kPairTries = 3;
constexpr int kSettlingMoves = 8;

LaneValues DrawUniform(std::vector<Random>& randoms) {
  LaneValues values;
  for (int lane = 0; lane < kLanes; ++lane) values[lane] = randoms[lane].Uniform();
  return values;
}

LaneValues Exp(LaneValues values) {
  ExpInPlace(absl::MakeSpan(values.data(), kLanes));
  return values;
}

LaneValues Log(LaneValues values) {
  LogInPlace(absl::MakeSpan(values.data(), kLanes));
  return values;
}

// Draws a step with a random sign, whose size is log-uniform from `most` / 300 to `most`.
LaneValues DrawAnySize(double most, std::vector<Random>& randoms) {
  const LaneValues draws = 2 * DrawUniform(randoms) - 1;
  return most * draws.sign() * Exp(-std::log(300.0) * draws.abs());
}

// The rows from which probes are chosen: a sample of the rows of each pick's world.
Matrix CandidateRows(const Evidence& evidence, const Prior& prior) {
  Matrix candidates(0, prior.mean.size());
  for (int index = 0; index < std::ssize(evidence.observations); ++index) {
    const Observation& observation = *evidence.observations[index];
    if (observation.pick() == nullptr) continue;
    const Matrix& rows = observation.seen.values;
    std::vector<int> some;
    for (int row = 0; row < rows.rows(); row += rows.rows() / kMostRowsPerPick + 1)
      some.push_back(row);
    // Include the row with the most of each feature, so that no rare feature is missed.
    for (int f = 0; rows.rows() >= kMostRowsPerPick && f < rows.cols(); ++f) {
      rows.col(f).cwiseAbs().maxCoeff(&some.emplace_back());
    }
    candidates.conservativeResize(candidates.rows() + std::ssize(some), Eigen::NoChange);
    candidates.bottomRows(std::ssize(some)) =
        MeasureFromBest(evidence, prior, index, rows(some, kAll));
  }
  return candidates;
}

// A square root of the prior's covariance within the directions that change the reward of no
// training state.
Matrix SilentRoot(const Training& training, const Matrix& precision) {
  const Matrix scaled = training.rows * training.scales.cwiseInverse().asDiagonal();
  const Matrix basis =
      NullSpace(Scatter(scaled, Vector::Ones(scaled.rows()), Vector::Zero(scaled.cols())));
  Matrix silent = Matrix::Zero(precision.rows(), basis.cols());
  silent.topRows(basis.rows()) = training.scales.cwiseInverse().asDiagonal() * basis;
  const Matrix within = silent.transpose() * precision * silent;
  return within.llt().matrixL().solve(silent.transpose()).transpose();
}

}  // namespace

std::optional<Jumps> Jumps::Create(const Evidence& evidence, const Prior& prior,
                                   const Density& density) {
  if (density.picks().empty() || !evidence.training) return std::nullopt;
  const Training& training = *evidence.training;
  const double typical = training.rationality * training.typical_cost;
  const Matrix root = SilentRoot(training, density.prior_precision());
  const Matrix candidates = CandidateRows(evidence, prior);

  // Pivoted Gram-Schmidt: each probe is the least known row, given those before it.
  Matrix residuals = candidates * root;
  std::vector<int> chosen;
  while (std::ssize(chosen) < std::min<int>({kMostProbes, static_cast<int>(root.cols()),
                                             static_cast<int>(root.rows()) - 1})) {
    int row = 0;
    if (residuals.rowwise().norm().maxCoeff(&row) < typical) break;
    chosen.push_back(row);
    const Vector unit = residuals.row(row).normalized();
    residuals -= (residuals * unit).eval() * unit.transpose();
  }
  if (chosen.empty()) return std::nullopt;

  Jumps jumps;
  jumps.picks_ = density.picks();
  jumps.probes_ = candidates(chosen, kAll);
  const Matrix spread = jumps.probes_ * root;
  jumps.directions_ = root * (spread * spread.transpose()).llt().solve(spread).transpose();
  const Eigen::MatrixXd whitened = (jumps.probes_ * prior.root).transpose();
  const Eigen::MatrixXd axes = whitened.householderQr().householderQ();
  jumps.rest_ = prior.root * axes.rightCols(axes.cols() - whitened.cols());
  jumps.score_slopes_ = jumps.picks_.rivals() * jumps.directions_;
  jumps.prior_slopes_ = jumps.directions_.transpose() * density.prior_precision();
  jumps.prior_curvature_ = jumps.prior_slopes_ * jumps.directions_;
  jumps.prior_mean_ = prior.mean;
  jumps.scale_ = 0.3 * typical;
  const Vector widths =
      (jumps.probes_ * prior.mean).cwiseAbs() + 4 * whitened.colwise().norm().transpose();
  jumps.reaches_ = (widths / jumps.scale_).array().asinh();
  return jumps;
}

LaneValues Jumps::ProposeOne(int probe, bool afresh, std::vector<Random>& randoms) {
  const LaneValues sinh = rewards_.row(probe).array() / scale_, cosh = (1 + sinh.square()).sqrt();
  const LaneValues now = sinh.sign() * Log(sinh.abs() + cosh);
  const LaneValues next = afresh ? LaneValues(reaches_[probe] * (2 * DrawUniform(randoms) - 1))
                                 : LaneValues(now + DrawAnySize(2, randoms));
  const LaneValues growth = Exp(next);
  step_.row(probe) = scale_ * (0.5 * (growth - growth.inverse()) - sinh);
  const LaneValues log_jacobian = Log(0.5 * (growth + growth.inverse()) / cosh);
  // Reject a fresh proposal from outside the proposal range, since the reverse move is impossible.
  return afresh ? (now.abs() <= reaches_[probe]).select(log_jacobian, -HUGE_VAL) : log_jacobian;
}

// Moves two rewards together, so that one rival's score stays the same. This is needed because a
// pick between paths that cross two kinds of ground constrains only a sum of their rewards.
void Jumps::ProposePair(std::vector<Random>& randoms) {
  const int count = static_cast<int>(probes_.rows());
  const int one = randoms[0].Below(count), other = (one + 1 + randoms[0].Below(count - 1)) % count;
  const auto slopes = score_slopes_.row(randoms[0].Below(static_cast<int>(score_slopes_.rows())));
  const double length = std::hypot(slopes[one], slopes[other]);
  if (length == 0) return;
  const LaneValues size = DrawAnySize(scale_ * std::sinh(reaches_[one]) / 4, randoms) / length;
  step_.row(one) = size * slopes[other];
  step_.row(other) = -size * slopes[one];
}

LaneMatrix Jumps::Move(const LaneMatrix& weights, std::vector<Random>& randoms) {
  LaneMatrix scores, slopes, proposed, bend;
  Multiply(probes_, weights, rewards_);
  Multiply(picks_.rivals(), weights, scores);
  Multiply(prior_slopes_, (-weights).colwise() + prior_mean_, slopes);
  const LaneMatrix before = rewards_;
  step_.setZero(probes_.rows(), kLanes);
  log_likelihood_ = picks_.LogLikelihood(scores);
  const auto decide = [&](const LaneValues& log_jacobian) {
    Multiply(score_slopes_, step_, proposed);
    Multiply(prior_curvature_, step_, bend);
    proposed += scores;
    const LaneValues log_likelihood = picks_.LogLikelihood(proposed);
    const LaneValues gain = log_likelihood - log_likelihood_ + LaneDots(step_, slopes) -
                            0.5 * LaneDots(step_, bend) + log_jacobian;
    const LaneValues thresholds = Log(1 - DrawUniform(randoms));
    for (int lane = 0; lane < kLanes; ++lane) {
      if (!(thresholds[lane] < gain[lane])) continue;
      scores.col(lane) = proposed.col(lane);
      slopes.col(lane) -= bend.col(lane);
      rewards_.col(lane) += step_.col(lane);
      log_likelihood_[lane] = log_likelihood[lane];
    }
    step_.setZero();
  };
  for (int attempt = 0; attempt < kFreshTries + kLocalTries; ++attempt) {
    for (int probe = 0; probe < probes_.rows(); ++probe) {
      decide(ProposeOne(probe, attempt < kFreshTries, randoms));
    }
  }
  for (int attempt = 0; attempt < kPairTries * (probes_.rows() - 1); ++attempt) {
    ProposePair(randoms);
    decide(LaneValues::Zero());
  }
  LaneMatrix change;
  Multiply(directions_, rewards_ - before, change);
  return change;
}

Vector Jumps::Settle(const Vector& start, int64_t seed) {
  std::vector<Random> randoms;
  randoms.reserve(kLanes);
  for (int lane = 0; lane < kLanes; ++lane) randoms.emplace_back(seed, "settling", lane);
  LaneMatrix weights = start.replicate<1, kLanes>();
  for (int move = 0; move < kSettlingMoves; ++move) weights += Move(weights, randoms);
  Eigen::Index best = 0;
  log_likelihood_.maxCoeff(&best);
  return weights.col(best);
}

}  // namespace ird
