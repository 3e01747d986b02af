// The smallest ellipsoid that holds a set of feature vectors, enlarged so that new vectors from the
// same source fall inside it too.
#pragma once

#include "absl/status/statusor.h"
#include "core/compute/context.h"
#include "core/compute/matrix.h"

namespace ird {

class Ellipsoid {
 public:
  static constexpr double kLeastEnlargement = 2;
  static constexpr double kMostEnlargement = 5;

  // `rows` are distinct, and were seen at `places` places in all. The fewer the places per
  // dimension that the rows span, the more the enlargement exceeds `least_enlargement`.
  static absl::StatusOr<Ellipsoid> Fit(const Matrix& rows, double places, double least_enlargement,
                                       const Context& context);

  // A row is inside if its squared radius is at most 1, as it is for every row that was fitted.
  Vector SquaredRadii(const Matrix& rows) const;
  // Each feature's contribution to the squared radius of `row`.
  Vector Contributions(const Vector& row) const;

  // The number of dimensions in which the rows vary.
  int dimensions() const { return dimensions_; }
  // The factor of the enlargement that is due to having few places.
  double sampling_factor() const { return sampling_factor_; }

 private:
  static absl::StatusOr<Ellipsoid> FitFew(const Matrix& rows, const Vector& ranges, double places,
                                          double least_enlargement, const Context& context);

  Vector centre_;
  Matrix whitening_;  // Maps the ellipsoid, less its centre, to the unit ball.
  int dimensions_ = 0;
  double sampling_factor_ = 1;
};

}  // namespace ird
