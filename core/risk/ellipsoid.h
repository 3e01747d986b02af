// The smallest ellipsoid that holds a set of feature vectors, enlarged so that more of their kind
// fall inside it too.
#pragma once

#include "absl/status/statusor.h"
#include "core/compute/context.h"
#include "core/compute/matrix.h"

namespace ird {

class Ellipsoid {
 public:
  static constexpr double kLeastEnlargement = 2;
  static constexpr double kMostEnlargement = 5;

  // `rows` are distinct, and were seen at `places` places between them. The fewer those are for the
  // dimensions that the rows span, the more it is enlarged beyond `least_enlargement`.
  static absl::StatusOr<Ellipsoid> Fit(const Matrix& rows, double places, double least_enlargement,
                                       const Context& context);

  // At most 1 inside, as for every row that it was fitted to.
  Vector SquaredRadii(const Matrix& rows) const;
  // Each feature's part in that.
  Vector Contributions(const Vector& row) const;

  int dimensions() const { return dimensions_; }  // In which the rows vary.
  // The enlargement that their number alone called for.
  double sampling_factor() const { return sampling_factor_; }

 private:
  static absl::StatusOr<Ellipsoid> FitFew(const Matrix& rows, const Vector& ranges, double places,
                                          double least_enlargement, const Context& context);

  Vector centre_;
  Matrix whitening_;  // Takes it, less its centre, to the unit ball.
  int dimensions_ = 0;
  double sampling_factor_ = 1;
};

}  // namespace ird
