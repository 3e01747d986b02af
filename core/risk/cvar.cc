#include "core/risk/cvar.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <vector>

#include "core/compute/kernels.h"

namespace ird {
namespace {

// What is known about which samples are in the tail, for a set of rows. The offsets are treated as
// the weights of one extra feature, whose value is always -1.
struct Tail {
  Eigen::MatrixXd candidates;  // The samples that may or may not be in the tail.
  Vector certain;              // The sum of the samples that are in every row's tail.
  double room = 0;             // How many of the candidates the tail still takes.
};

// Sums the tail of each row. Nearby rows have nearly the same samples in their tails, so the rows
// are divided into ever smaller boxes, and each box passes on only the samples that its bounds
// leave undecided.
class TailSums {
 public:
  explicit TailSums(const Matrix& rows)
      : rows_(rows), sums_(rows.rows()), order_(rows.rows()), spare_(rows.rows()) {
    std::iota(order_.begin(), order_.end(), 0);
  }

  Vector Of(const Tail& tail) && {
    Divide(absl::MakeSpan(order_), tail);
    return std::move(sums_);
  }

 private:
  static constexpr int kParts = 8;
  // Narrowing a tail costs about as much as summing it for ten rows.
  static constexpr size_t kLeastDivided = 128, kLeastNarrowed = 24;
  static constexpr Eigen::Index kFewCandidates = 4;
  // With more, a box is too wide along its other axes to decide any sample.
  static constexpr Eigen::Index kMostFeatures = 8;

  void Divide(absl::Span<int> some, const Tail& wide) {
    if (some.size() < kLeastNarrowed || wide.candidates.rows() <= kFewCandidates ||
        rows_.cols() > kMostFeatures)
      return Sum(some, wide);
    const Eigen::Index features = rows_.cols();
    Vector low = rows_.row(some[0]), high = low;
    for (Eigen::Index f = 0; f < features; ++f) {
      double least = low[f], most = least;
      for (const int row : some)
        std::tie(least, most) =
            std::pair(std::min(least, rows_(row, f)), std::max(most, rows_(row, f)));
      low[f] = least;
      high[f] = most;
    }
    // Subtract the mean weights, since a change that all samples share does not reorder them.
    const auto weights = wide.candidates.leftCols(features);
    const Eigen::MatrixXd swings =
        (weights.rowwise() - weights.colwise().mean()).cwiseAbs() * ((high - low) / 2).asDiagonal();
    const Tail tail = Narrow(wide, weights * ((low + high) / 2) - wide.candidates.col(features),
                             swings.rowwise().sum());
    Eigen::Index widest = 0;
    const double scale = features > 0 && swings.colwise().sum().maxCoeff(&widest) > 0
                             ? kParts / (high[widest] - low[widest])
                             : HUGE_VAL;
    if (some.size() < kLeastDivided || !std::isfinite(scale)) return Sum(some, tail);

    const auto part_of = [&, least = low[widest]](int row) {
      return std::min(kParts - 1, static_cast<int>((rows_(row, widest) - least) * scale));
    };
    std::array<size_t, kParts + 1> ends{};
    for (const int row : some) ++ends[part_of(row) + 1];
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    for (const int row : some) spare_[ends[part_of(row)]++] = row;
    std::copy_n(spare_.begin(), some.size(), some.begin());
    for (size_t part = 0, begin = 0; part < kParts; begin = ends[part++])
      Divide(some.subspan(begin, ends[part] - begin), tail);
  }

  // Decides the candidates that are certainly in or out of the tail, given that candidate i's
  // reward is within swings[i] of centres[i].
  static Tail Narrow(const Tail& wide, const Vector& centres, const Vector& swings) {
    const auto edge = [&](Vector values) {
      const auto last = values.begin() + static_cast<Eigen::Index>(std::ceil(wide.room)) - 1;
      std::nth_element(values.begin(), last, values.end());
      return *last;
    };
    const double least_edge = edge(centres - swings), most_edge = edge(centres + swings);
    Tail tail{.certain = wide.certain, .room = wide.room};
    std::vector<int> doubtful;
    for (int i = 0; i < centres.size(); ++i) {
      if (centres[i] + swings[i] < least_edge) {
        tail.certain += wide.candidates.row(i);
        --tail.room;
      } else if (centres[i] - swings[i] <= most_edge) {
        doubtful.push_back(i);
      }
    }
    tail.candidates = wide.candidates(doubtful, kAll);
    return tail;
  }

  void Sum(absl::Span<const int> some, const Tail& tail) {
    if (some.empty()) return;
    const Eigen::Index samples = tail.candidates.rows(), depth = tail.candidates.cols(),
                       padded = PadToLanes(samples + 1);
    // Each panel holds kLanes samples, feature by feature. The sum of the certain ones comes last.
    LaneMatrix panels = LaneMatrix::Zero(padded / kLanes * depth, kLanes);
    for (Eigen::Index i = 0; i <= samples; ++i) {
      for (Eigen::Index f = 0; f < depth; ++f)
        panels(i / kLanes * depth + f, i % kLanes) =
            i < samples ? tail.candidates(i, f) : tail.certain[f];
    }
    constexpr size_t kBlock = 8;
    Matrix block = Matrix::Constant(kBlock, depth, -1), rewards(kBlock, padded + kLanes);
    for (size_t first = 0; first < some.size(); first += kBlock) {
      const absl::Span<const int> few = some.subspan(first, kBlock);
      for (size_t i = 0; i < few.size(); ++i) {
        for (Eigen::Index f = 0; f + 1 < depth; ++f) block(i, f) = rows_(few[i], f);
      }
      for (Eigen::Index i = 0; i < padded; i += kLanes) {
        MultiplyPanel(block.data(), few.size(), depth, &panels(i / kLanes * depth, 0), kLanes,
                      &rewards(0, i), rewards.cols());
      }
      for (size_t i = 0; i < few.size(); ++i) {
        const double certain = rewards(i, samples);
        sums_[few[i]] = certain + SumOfSmallest(absl::MakeSpan(&rewards(i, 0), samples), tail.room);
      }
    }
  }

  const Matrix& rows_;
  Vector sums_;
  std::vector<int> order_;
  std::vector<int> spare_;
};

}  // namespace

double TailSize(Eigen::Index samples, double alpha) { return std::max(1.0, (1 - alpha) * samples); }

double Cvar(Vector values, double alpha) {
  const Eigen::Index count = values.size();
  values.conservativeResize(count + kLanes);
  const double tail = TailSize(count, alpha);
  return SumOfSmallest(absl::MakeSpan(values.data(), count), tail) / tail;
}

Vector CvarOfRows(const Matrix& rows, const Matrix& weights, const Vector& offsets, double alpha) {
  if (alpha == 0) return (rows * weights.colwise().mean().transpose()).array() - offsets.mean();
  Tail tail{Eigen::MatrixXd(weights.rows(), weights.cols() + 1), Vector::Zero(weights.cols() + 1),
            TailSize(weights.rows(), alpha)};
  tail.candidates << weights, offsets;
  return TailSums(rows).Of(tail) / tail.room;
}

}  // namespace ird
