#include "core/inference/diagnostics.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <unsupported/Eigen/SpecialFunctions>
#include <vector>

#include "hwy/contrib/sort/vqsort.h"

namespace ird {
namespace {

// An integer that sorts as `value` does.
uint64_t SortKey(double value) {
  const auto bits = std::bit_cast<uint64_t>(value + 0.0);
  return bits >> 63 != 0 ? ~bits : bits | uint64_t{1} << 63;
}

// Replaces values by the normal quantiles of their ranks. Every rejected move makes a tie, and tied
// values share their mean rank, so the table of quantiles has an entry per half rank.
class RankNormalizer {
 public:
  explicit RankNormalizer(const Vector& quantiles)
      : quantiles_(quantiles), entries_((quantiles.size() + 1) / 2) {}

  static Vector Quantiles(Eigen::Index count) {
    return ((Eigen::ArrayXd::LinSpaced(2 * count - 1, 1, count) - 0.375) / (count + 0.25)).ndtri();
  }

  // Sets `scores`, and returns the median of `values`.
  double Normalize(const Vector& values, Vector& scores) {
    const size_t count = entries_.size();
    for (size_t i = 0; i < count; ++i) entries_[i] = {.value = i, .key = SortKey(values[i])};
    sorter_(entries_.data(), count, hwy::SortAscending());
    scores.resize(count);
    for (size_t first = 0, end = 0; first < count; first = end) {
      while (end < count && entries_[end].key == entries_[first].key) ++end;
      for (size_t i = first; i < end; ++i) scores[entries_[i].value] = quantiles_[first + end - 1];
    }
    return 0.5 * (values[entries_[count / 2 - 1].value] + values[entries_[count / 2].value]);
  }

 private:
  const Vector& quantiles_;
  std::vector<hwy::K64V64> entries_;
  hwy::Sorter sorter_;
};

// The chains, each cut in two, so that drift within a chain shows as disagreement between halves.
class SplitChains {
 public:
  SplitChains(const Vector& scores, int chain_count)
      : centred_(Matrix::Map(scores.data(), 2 * chain_count, scores.size() / (2 * chain_count))) {
    const double length = centred_.cols();
    const Vector means = centred_.rowwise().mean();
    centred_.colwise() -= means;
    within_ = Autocovariance(0) * length / (length - 1);
    pooled_ =
        Autocovariance(0) + (means.array() - means.mean()).square().sum() / (means.size() - 1);
  }

  double RHat() const { return std::sqrt(pooled_ / within_); }

  // Uses the initial monotone sequence estimator (Geyer 1992). At most the number of draws.
  double EffectiveSampleSize() const {
    const auto correlation = [&](Eigen::Index lag) {
      return lag == 0 ? 1 : 1 - (within_ - Autocovariance(lag)) / pooled_;
    };
    double time = -1, previous = HUGE_VAL;
    for (Eigen::Index lag = 0; lag + 1 < centred_.cols(); lag += 2) {
      previous = std::min(previous, correlation(lag) + correlation(lag + 1));
      if (previous <= 0) break;
      time += 2 * previous;
    }
    return centred_.size() / std::max(time, 1.0);
  }

 private:
  double Autocovariance(Eigen::Index lag) const {
    const Eigen::Index overlap = centred_.cols() - lag;
    return centred_.leftCols(overlap).cwiseProduct(centred_.rightCols(overlap)).sum() /
           centred_.size();
  }

  Matrix centred_;
  double within_;
  double pooled_;
};

}  // namespace

Diagnostics Diagnose(const Matrix& draws, int chain_count, const Context& context) {
  const int features = static_cast<int>(draws.cols());
  const Vector quantiles = RankNormalizer::Quantiles(draws.rows());
  Matrix r_hats(features, 2);
  Matrix sizes(features, 2);
  const int shares = std::min(context.threads(), features);
  context.ParallelFor(shares, [&](int share) {
    RankNormalizer normalizer(quantiles);
    Vector scores;
    for (int f = share; f < features; f += shares) {
      const Vector values = draws.col(f);
      const double median = normalizer.Normalize(values, scores);
      const SplitChains bulk(scores, chain_count);
      const auto tail_size = [&](double sign) {
        constexpr double kFifthPercentile = -1.6449;  // Of the scores, which are standard normal.
        const Vector in_tail = (sign * scores.array() < kFifthPercentile).cast<double>();
        return SplitChains(in_tail, chain_count).EffectiveSampleSize();
      };
      sizes.row(f) << bulk.EffectiveSampleSize(), std::min(tail_size(1), tail_size(-1));
      normalizer.Normalize((values.array() - median).abs(), scores);
      r_hats.row(f) << bulk.RHat(), SplitChains(scores, chain_count).RHat();
    }
  });
  if (!draws.allFinite() || r_hats.hasNaN()) return {NAN, NAN, NAN};
  return {.max_r_hat = r_hats.maxCoeff(),
          .min_effective_sample_size = sizes.col(0).minCoeff(),
          .min_tail_effective_sample_size = sizes.col(1).minCoeff()};
}

}  // namespace ird
