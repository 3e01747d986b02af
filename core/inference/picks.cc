#include "core/inference/picks.h"

#include "core/compute/kernels.h"

namespace ird {

Matrix MeasureFromBest(const Evidence& evidence, const Prior& prior, int observation,
                       const Matrix& rows) {
  Matrix wide = evidence.Widen(*evidence.observations[observation], rows);
  if (evidence.training && evidence.training->constant_is_free) {
    wide -= (wide * evidence.training->constant).eval() * evidence.training->best.transpose();
  }
  return Widen(wide, prior.columns[observation], static_cast<int>(prior.mean.size()));
}

PickLikelihood::PickLikelihood(const Evidence& evidence, const Prior& prior)
    : rivals_(0, prior.mean.size()) {
  for (int index = 0; index < std::ssize(evidence.observations); ++index) {
    const Pick* pick = evidence.observations[index]->pick();
    if (pick == nullptr) continue;
    const int first = static_cast<int>(rivals_.rows()), count = pick->rejected_totals.rows();
    picks_.push_back({first, count, pick->slip_rate});
    rivals_.conservativeResize(first + count, Eigen::NoChange);
    rivals_.bottomRows(count) =
        pick->beta * MeasureFromBest(evidence, prior, index,
                                     pick->rejected_totals.rowwise() - pick->totals.transpose());
  }
  rivals_transposed_ = rivals_.transpose();
  odds_.resize(rivals_.rows() + std::ssize(picks_), kLanes);
  tops_ = sums_ = logs_ = LaneMatrix(std::ssize(picks_), kLanes);
}

LaneValues PickLikelihood::LogLikelihood(const LaneMatrix& scores) {
  const Eigen::Index own = rivals_.rows();
  for (int k = 0; k < std::ssize(picks_); ++k) {
    const auto [first, count, slip_rate] = picks_[k];
    LaneValues top = LaneValues::Zero();
    for (int i = first; i < first + count; ++i) top = top.max(scores.row(i).array());
    for (int i = first; i < first + count; ++i) odds_.row(i) = scores.row(i).array() - top;
    odds_.row(own + k) = tops_.row(k) = -top;
  }
  ExpInPlace(absl::MakeSpan(odds_.data(), odds_.size()));
  for (int k = 0; k < std::ssize(picks_); ++k) {
    const auto [first, count, slip_rate] = picks_[k];
    LaneValues sum = odds_.row(own + k);
    for (int i = first; i < first + count; ++i) sum += odds_.row(i).array();
    sums_.row(k) = sum;
    // With no slips the chance may underflow, so its logarithm is computed as tops_ - log(sum).
    logs_.row(k) = slip_rate == 0 ? sum
                                  : LaneValues((1 - slip_rate) * odds_.row(own + k).array() / sum +
                                               slip_rate / (count + 1));
  }
  LogInPlace(absl::MakeSpan(logs_.data(), logs_.size()));
  LaneValues total = LaneValues::Zero();
  for (int k = 0; k < std::ssize(picks_); ++k) {
    total +=
        picks_[k].slip_rate == 0 ? LaneValues(tops_.row(k) - logs_.row(k)) : logs_.row(k).array();
  }
  return total;
}

void PickLikelihood::AddGradient(LaneMatrix& gradient) {
  const Eigen::Index own = rivals_.rows();
  LaneMatrix shares(own, kLanes);
  for (int k = 0; k < std::ssize(picks_); ++k) {
    const auto [first, count, slip_rate] = picks_[k];
    LaneValues factor = sums_.row(k).array().inverse();
    if (slip_rate > 0) {  // Times the chance that the pick was meant.
      const LaneValues meant = (1 - slip_rate) * odds_.row(own + k).array() * factor;
      factor *= meant / (meant + slip_rate / (count + 1));
    }
    for (int i = first; i < first + count; ++i) shares.row(i) = odds_.row(i).array() * factor;
  }
  Multiply(rivals_transposed_, shares, slope_);
  gradient -= slope_;
}

}  // namespace ird
