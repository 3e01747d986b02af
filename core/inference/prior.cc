#include "core/inference/prior.h"

#include <Eigen/Cholesky>

#include "base/status.h"
#include "core/mdp/checks.h"

namespace ird {

absl::StatusOr<Gaussian> MakePrior(const std::vector<std::string>& names,
                                   const std::optional<Training>& training,
                                   const InferenceOptions& options) {
  Gaussian prior;
  IRD_ASSIGN_OR_RETURN(prior.mean, AlignByName(options.prior_mean, names, "options.prior.mean"));
  IRD_ASSIGN_OR_RETURN(Vector deviations,
                       AlignByName(options.prior_stddev, names, "options.prior.stddev"));
  const Eigen::Index size = deviations.size();
  Matrix shape = Matrix::Identity(size, size);  // The covariance, before `deviations` scale it.
  if (training) shape += (kUnseenWidening * kUnseenWidening - 1) * training->silent;
  for (Eigen::Index f = 0; f < size; ++f) {
    if (options.prior_stddev.contains(names[f])) {
      IRD_RETURN_IF_ERROR(
          CheckPositive(deviations[f], absl::StrCat("options.prior.stddev[\"", names[f], "\"]")));
      shape.row(f).setZero();
      shape.col(f) = Vector::Unit(size, f);
    } else if (training) {
      deviations[f] = training->sigma / training->scales[f];
    } else {
      return Invalid("options.prior.stddev", "\"", names[f],
                     "\" is missing: choices with no written proxy need a complete prior");
    }
  }
  prior.root = deviations.asDiagonal() * Matrix(shape.llt().matrixL());
  return prior;
}

}  // namespace ird
