#include "core/planning/belief.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/status.h"
#include "core/compute/random.h"
#include "core/compute/statistics.h"
#include "core/mdp/limits.h"

namespace ird {
namespace {

// Answers make a state familiar once they cut its deviation to this share.
constexpr double kAnsweredShare = 0.2;

double NewFeatureDeviation(const Training& training, double magnitude) {
  return kUnseenWidening * training.sigma / (magnitude > 0 ? magnitude : 1);
}

// In opposite pairs, so that their mean is the prior's.
Vector DrawFromPrior(int64_t seed, const std::string& name, Eigen::Index count) {
  Random random(seed, absl::StrCat("feature ", name));
  Vector draws(count);
  for (Eigen::Index i = 0; i < count; ++i) draws[i] = i % 2 == 0 ? random.Normal() : -draws[i - 1];
  return draws;
}

}  // namespace

absl::StatusOr<Belief> Belief::Create(std::shared_ptr<const Posterior> posterior,
                                      const std::vector<std::string>& names,
                                      const Vector& magnitudes) {
  const RewardSamples& samples = posterior->samples();
  const std::optional<Training>& training = posterior->training();
  const Eigen::Index count = samples.weights.rows();
  if (count * std::ssize(names) > kMaxFeatureValues) {
    return absl::ResourceExhaustedError(absl::StrCat(count, " samples times ", names.size(),
                                                     " features is over the limit of ",
                                                     kMaxFeatureValues));
  }
  Belief belief;
  belief.names_ = names;
  belief.positions_ = Positions(names, samples.names);
  belief.weights_.resize(count, names.size());
  for (int f = 0; f < std::ssize(names); ++f) {
    const int position = belief.positions_[f];
    if (position >= 0) {
      belief.weights_.col(f) = samples.weights.col(position);
    } else if (training) {
      belief.weights_.col(f) = NewFeatureDeviation(*training, magnitudes[f]) *
                               DrawFromPrior(posterior->seed(), names[f], count);
    } else {
      return absl::FailedPreconditionError(
          absl::StrCat("the posterior has no weight for \"", names[f],
                       "\", and with no written proxy it has no prior to draw one from"));
    }
    if (training && magnitudes[f] > 0 && (position < 0 || training->magnitudes[position] == 0)) {
      belief.unseen_.push_back(names[f]);
    }
  }
  belief.posterior_ = std::move(posterior);
  belief.best_rewards_ = Vector::Zero(count);
  if (!training) return belief;
  belief.best_rewards_ = samples.weights * training->best;
  belief.variance_ = belief.VarianceUnder(belief.posterior_->covariance(), magnitudes);
  if (samples.written_covariance.size() > 0) {
    belief.written_variance_ = belief.VarianceUnder(samples.written_covariance, magnitudes);
  }
  return belief;
}

absl::StatusOr<Belief> Belief::Create(std::shared_ptr<const Posterior> posterior,
                                      const FeatureTable& features) {
  return Create(std::move(posterior), features.names(), features.Magnitudes());
}

Belief::Variance Belief::VarianceUnder(const Matrix& covariance, const Vector& magnitudes) const {
  const Training& training = *posterior_->training();
  const int size = static_cast<int>(names_.size());
  // A feature that training named but never showed counts at full strength however faint it is
  // here, as one that was never named does.
  Vector gain = Vector::Ones(size);
  for (int f = 0; f < size; ++f) {
    const int position = positions_[f];
    if (position < 0 || training.magnitudes[position] > 0 || magnitudes[f] == 0) continue;
    gain[f] = std::max(1.0, training.scales[position] / magnitudes[f]);
  }
  const Vector with_best = covariance * training.best;
  Variance variance{.square = Matrix::Zero(size, size),
                    .linear = Vector::Zero(size),
                    .constant = training.best.dot(with_best)};
  for (int f = 0; f < size; ++f) {
    if (positions_[f] < 0) {
      variance.square(f, f) = std::pow(NewFeatureDeviation(training, magnitudes[f]), 2);
      continue;
    }
    variance.linear[f] = gain[f] * with_best[positions_[f]];
    for (int g = 0; g < size; ++g) {
      if (positions_[g] < 0) continue;
      variance.square(f, g) = gain[f] * gain[g] * covariance(positions_[f], positions_[g]);
    }
  }
  return variance;
}

Vector Belief::Variance::Of(const Matrix& rows) const {
  // What is left when large terms cancel is rounding, and must not pass for doubt.
  const Eigen::ArrayXd own = QuadraticForms(rows, square).array() + constant;
  return (own * (1 - 1e-13) - 2 * (rows * linear).array()).max(0);
}

absl::Status Belief::CheckFence() const {
  if (posterior_->training()) return absl::OkStatus();
  return absl::FailedPreconditionError(
      "the posterior rests on no written proxy, so nothing says what is familiar: add one, or set "
      "risk.disable_fence");
}

Vector Belief::Deviations(const Matrix& rows) const { return variance_.Of(rows).cwiseSqrt(); }

std::vector<uint8_t> Belief::Unfamiliar(const Matrix& rows) const {
  const Vector now = Deviations(rows);
  const Vector before = written_variance_ ? written_variance_->Of(rows).cwiseSqrt() : Vector();
  std::vector<uint8_t> unfamiliar(rows.rows());
  for (Eigen::Index i = 0; i < rows.rows(); ++i) {
    // Answers also tighten the limit, which must not fence what training alone had made familiar.
    const bool answered = written_variance_ && (before[i] <= posterior_->written_familiar_limit() ||
                                                now[i] <= kAnsweredShare * before[i]);
    unfamiliar[i] = static_cast<uint8_t>(!answered && now[i] > familiar_limit());
  }
  return unfamiliar;
}

std::vector<std::string> Belief::Blame(const Vector& row) const {
  constexpr size_t kMostBlamed = 5;
  constexpr double kLeastShare = 0.2;
  // Half the variance's slope along each feature, times how much of it there is. A row with no
  // features at all is odd for what it lacks.
  const Vector slopes = variance_.square * row - variance_.linear;
  const Vector blame =
      row.isZero(0) ? slopes.cwiseAbs().eval() : row.cwiseProduct(slopes).cwiseAbs();
  std::vector<int> order(names_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](int f) { return blame[f]; });
  std::vector<std::string> names;
  for (const int f : order) {
    if (names.size() == kMostBlamed || blame[f] < kLeastShare * blame[order[0]]) break;
    names.push_back(names_[f]);
  }
  return names;
}

}  // namespace ird
