// Smoothing treats the path as an elastic band (Quinlan and Khatib 1993). Each point moves along
// its normal, by Gauss-Newton steps on the integral of weight × (1 + (stiffness × curvature)²).
#include "core/routing/smoothing.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace ird {
namespace {

// In radii. A turn on this radius doubles a path's weight.
constexpr double kBendingLength = 0.7;
constexpr int kMostSteps = 8;  // In each of two rounds.
// Relaxation stops when a step changes the energy by less than this share.
constexpr double kSettled = 3e-4;

double Cross(const Point& a, const Point& b) { return a.x() * b.y() - a.y() * b.x(); }

// A symmetric, positive definite, pentadiagonal linear system.
class BandedSystem {
 public:
  explicit BandedSystem(int size) : rows_(size + 2), right_(size + 2) {}

  // Adds weight × (offset + slopes · x[first...])² / 2 to what is minimised.
  template <size_t kCount>
  void AddSquare(int first, const std::array<double, kCount>& slopes, double offset,
                 double weight) {
    for (size_t i = 0; i < kCount; ++i) {
      right_[first + i] -= weight * slopes[i] * offset;
      for (size_t j = i; j < kCount; ++j) rows_[first + i][j - i] += weight * slopes[i] * slopes[j];
    }
  }
  void AddSlope(int i, double slope) { right_[i] -= slope; }

  // Solves by Gaussian elimination, holding x[i] at 0 where fixed[i] is set.
  std::vector<double> Solve(const std::vector<uint8_t>& fixed) && {
    const int size = static_cast<int>(fixed.size());
    for (int i = 0; i < size; ++i) {
      std::array<double, 3>& row = rows_[i];
      row[0] = fixed[i] != 0 ? 0 : 1 / row[0];
      for (int k = 1; k <= 2; ++k) {
        const double factor = row[k] * row[0];
        for (int j = k; j <= 2; ++j) rows_[i + k][j - k] -= factor * row[j];
        right_[i + k] -= factor * right_[i];
      }
    }
    for (int i = size - 1; i >= 0; --i) {
      right_[i] =
          (right_[i] - rows_[i][1] * right_[i + 1] - rows_[i][2] * right_[i + 2]) * rows_[i][0];
    }
    return std::move(right_);
  }

 private:
  std::vector<std::array<double, 3>> rows_;  // From the diagonal rightwards.
  std::vector<double> right_;
};

// Evenly spaced points between each two pins. Corners stay where cutting them would not be clear.
Way Resample(const SensedMap& map, const Way& way) {
  const Polyline& old = way.points;
  Way even;
  even.Add(old[0], true);
  for (size_t first = 0, last = 1; last < old.size(); first = last++) {
    double length = (old[last] - old[first]).norm();
    for (; way.pinned[last] == 0; ++last) length += (old[last + 1] - old[last]).norm();
    const bool fixed = last == first + 1 && !IsClear(map, old[first], old[last]);
    const int pieces = fixed ? 1 : 1 + static_cast<int>(length / map.base().steering()->spacing());
    size_t corner = first;
    double to_corner = 0;
    for (int piece = 1; piece <= pieces; ++piece) {
      const size_t passed = corner;
      const double along = length * piece / pieces;
      double side = (old[corner + 1] - old[corner]).norm();
      for (; corner + 1 < last && to_corner + side < along;
           side = (old[corner + 1] - old[corner]).norm()) {
        to_corner += side;
        ++corner;
      }
      const Point point =
          piece == pieces
              ? old[last]
              : Point(old[corner] + (along - to_corner) / side * (old[corner + 1] - old[corner]));
      if (corner > passed && !IsClear(map, even.points.back(), point)) {
        for (size_t kept = passed + 1; kept <= corner; ++kept) even.Add(old[kept]);
      }
      even.Add(point, piece == pieces);
    }
  }
  return even;
}

class Band {
 public:
  Band(const SensedMap& map, Way way)
      : map_(map),
        size_(static_cast<int>(way.points.size())),
        pinned_(std::move(way.pinned)),
        bending_(size_),
        damping_(size_),
        shape_(Measure(std::move(way.points))) {
    const double length = kBendingLength * map.base().steering()->radius();
    for (int i = 1; i + 1 < size_; ++i) {
      // A robot turns on the spot where it doubles back, or has got out of where it should not be.
      const bool pivots =
          pinned_[i] != 0 && (pinned_[i - 1] != 0 || pinned_[i + 1] != 0 ||
                              shape_.tangents[i - 1].dot(shape_.tangents[i]) < -0.3);
      bending_[i] = pivots ? 0 : length * length;
    }
    shape_.energy = Energy(shape_);
  }

  Way Relax() && {
    for (int step = 0; step < kMostSteps && Step(); ++step) continue;
    return {std::move(shape_.points), std::move(pinned_)};
  }

 private:
  struct Shape {
    Polyline points;
    std::vector<double> weights;  // By point.
    std::vector<double> lengths;  // By piece.
    Polyline tangents;
    double energy = 0;

    double share(int i) const { return (lengths[i - 1] + lengths[i]) / 2; }
    // The chord between two unit tangents, which is nearly their angle.
    double turn(int i) const {
      return std::copysign((tangents[i] - tangents[i - 1]).norm(),
                           Cross(tangents[i - 1], tangents[i]));
    }
  };

  Shape Measure(Polyline points) const {
    Shape shape{std::move(points), std::vector<double>(size_), std::vector<double>(size_ - 1),
                Polyline(size_ - 1)};
    for (int i = 0; i < size_; ++i) shape.weights[i] = WeightAt(map_, shape.points[i]);
    for (int i = 0; i + 1 < size_; ++i) {
      const Point span = shape.points[i + 1] - shape.points[i];
      shape.lengths[i] = std::max(span.norm(), 1e-6);
      shape.tangents[i] = span / shape.lengths[i];
    }
    return shape;
  }

  double Energy(const Shape& shape) const {
    double energy = 0;
    for (int i = 0; i + 1 < size_; ++i) {
      energy += shape.lengths[i] * (shape.weights[i] + shape.weights[i + 1]) / 2;
      if (i > 0)
        energy += bending_[i] * shape.weights[i] *
                  (shape.tangents[i] - shape.tangents[i - 1]).squaredNorm() / shape.share(i);
    }
    return energy;
  }

  // Returns whether another step is worth taking.
  bool Step() {
    const Shape& old = shape_;
    BandedSystem system(size_);
    Polyline normals(size_, Point::Zero());
    std::vector<double> slopes(size_), curvatures(size_);
    for (int i = 0; i + 1 < size_; ++i) {
      system.AddSquare<2>(i, {-1, 1}, 0,
                          (old.weights[i] + old.weights[i + 1]) / 2 / old.lengths[i]);
      if (i == 0) continue;
      const double before = 1 / old.lengths[i - 1], after = 1 / old.lengths[i];
      system.AddSquare<3>(i - 1, {before, -before - after, after}, old.turn(i),
                          2 * bending_[i] * old.weights[i] / old.share(i));
      if (pinned_[i] != 0) continue;
      const Point tangent = (old.tangents[i - 1] + old.tangents[i]).normalized();
      const Point& normal = normals[i] = {-tangent.y(), tangent.x()};
      const double left = WeightAt(map_, old.points[i] + normal),
                   right = WeightAt(map_, old.points[i] - normal);
      slopes[i] = (left - right) / 2;
      curvatures[i] = std::max(left + right - 2 * old.weights[i], 0.0) + damping_[i];
      const Point pull = (old.weights[i - 1] + old.weights[i]) * old.tangents[i - 1] -
                         (old.weights[i] + old.weights[i + 1]) * old.tangents[i];
      system.AddSlope(i, old.share(i) * slopes[i] + pull.dot(normal) / 2);
      system.AddSquare<1>(i, {1}, 0, old.share(i) * curvatures[i]);
    }
    const std::vector<double> shifts = std::move(system).Solve(pinned_);
    Polyline points = old.points;
    double promise = 0;
    for (int i = 1; i + 1 < size_; ++i) {
      if (!std::isfinite(shifts[i])) return false;
      points[i] += shifts[i] * normals[i];
    }
    const std::vector<uint8_t> undone = UndoUnclear(points);
    Shape next = Measure(std::move(points));
    next.energy = Energy(next);

    // Where a point met more weight than its quadratic model predicted, raise its damping so that
    // the next model passes through the weight that was found.
    const bool better = next.energy < old.energy;
    for (int i = 1; i + 1 < size_; ++i) {
      const double shift = shifts[i], squared = std::max(shift * shift, 1e-4);
      const double foretold = old.weights[i] + slopes[i] * shift + curvatures[i] * squared / 2;
      const double surprise =
          undone[i] != 0 ? old.weights[i] : std::max(next.weights[i] - foretold, 0.0);
      promise += surprise * old.share(i);
      damping_[i] = (better ? damping_[i] / 3 : 2 * damping_[i] + 1e-3 * old.weights[i]) +
                    2 * surprise / squared;
    }
    const bool worthwhile = std::abs(old.energy - next.energy) + promise > kSettled * old.energy;
    if (better) shape_ = std::move(next);
    return worthwhile;
  }

  // Moves points back to where they were, until every piece is clear or unchanged. Returns a flag
  // for each point that was moved back.
  std::vector<uint8_t> UndoUnclear(Polyline& points) const {
    std::vector<uint8_t> undone(size_);
    const auto moved = [&](int i) { return points[i] != shape_.points[i]; };
    for (int i = 0; i + 1 < size_; ++i) {
      if ((!moved(i) && !moved(i + 1)) || IsClear(map_, points[i], points[i + 1])) continue;
      const bool back = moved(i) && i > 0;
      for (const int end : {i, i + 1}) {
        undone[end] |= int{moved(end)};
        points[end] = shape_.points[end];
      }
      if (back) i -= 2;
    }
    return undone;
  }

  const SensedMap& map_;
  const int size_;
  std::vector<uint8_t> pinned_;
  std::vector<double> bending_;
  std::vector<double> damping_;
  Shape shape_;
};

}  // namespace

Way Straighten(const SensedMap& map, const Way& way) {
  const Polyline& points = way.points;
  const size_t last = points.size() - 1;
  std::vector<uint8_t> pinned = way.pinned;
  std::vector<double> weights = {0};  // Up to each point.
  pinned[0] = pinned[last] = 1;
  for (size_t i = 0; i < last; ++i) {
    if (!IsClear(map, points[i], points[i + 1])) pinned[i] = pinned[i + 1] = 1;
    weights.push_back(weights.back() + LineWeight(map, points[i], points[i + 1]));
  }
  Way straight;
  straight.Add(points[0], true);
  for (size_t from = 0, pin = 0; from < last;) {
    while (pin <= from || pinned[pin] == 0) ++pin;
    size_t to = from + 1;
    for (size_t stride = 2; to < pin; stride *= 2) {
      const size_t next = std::min(from + stride, pin);
      if (!IsClear(map, points[from], points[next]) ||
          LineWeight(map, points[from], points[next]) >
              (weights[next] - weights[from]) * (1 + 1e-6))
        break;
      to = next;
    }
    straight.Add(points[to], pinned[to] != 0);
    from = to;
  }
  return straight;
}

Polyline Smooth(const SensedMap& map, Way way) {
  if (way.points.size() < 2) return way.points;
  // Points bunch up on the inside of a turn, so they are spread out again half-way.
  for (int round = 0; round < 2; ++round) way = Band(map, Resample(map, way)).Relax();
  return std::move(way.points);
}

}  // namespace ird
