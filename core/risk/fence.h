// Decides whether a feature vector is like any that the designer saw or priced. The test is
// geometric: it depends on no reward and on no other cell. docs/model.md gives the rules.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/inference/posterior.h"
#include "core/risk/ellipsoid.h"
#include "core/risk/known_ground.h"

namespace ird {

// The designer's limits and bans, by feature. A bound replaces the one that training would give.
struct Limits {
  struct Bounds {
    std::optional<double> min;
    std::optional<double> max;
  };

  std::map<std::string, Bounds> bounds;
  std::vector<std::string> forbidden;
};

// Why a row is unfamiliar. Where several causes hold, the first in this order is reported.
enum class Cause : uint8_t {
  kNone,
  kForbidden,
  kUnseen,
  kNoData,
  kOutOfRange,
  kUnclassified,
  kNewCombination,
};

// Returns whichever cause comes first in that order, ignoring kNone.
constexpr Cause FirstCause(Cause a, Cause b) {
  return a == Cause::kNone || (b != Cause::kNone && b < a) ? b : a;
}

struct Range {
  double low = 0;
  double high = 0;
};

// Rows and vectors are by the posterior's features.
class Fence {
 public:
  // The posterior must have training. Refusals name fields as the API's Posterior message does.
  static absl::StatusOr<Fence> Create(const Posterior& posterior, const Limits& limits,
                                      const Context& context);

  // Returns each row's cause, which is kNone if it is familiar. Also rewrites each familiar row:
  // classes that cover most of a cell are scaled to cover it all, so that ground never costs less
  // because perception is less sure of it.
  std::vector<Cause> Judge(Matrix& rows, absl::Span<const Role> roles) const;

  // Judges one feature's value by itself. Gives kNewCombination on ground if only goals and
  // absorbing states had the feature.
  Cause JudgeValue(int feature, double value, Role role) const;
  // The features most to blame where only their combination is new.
  std::vector<int> BlameCombination(const Vector& row, Role role) const;

  // None if no amount of the feature is familiar.
  std::optional<Range> FamiliarRange(int feature, Role role) const;
  bool IsForbidden(const std::string& name) const;
  const std::vector<std::string>& layers() const { return layers_; }
  // Whether the features are so many that they are taken to be a sensor's raw channels.
  bool has_raw_features() const;

 private:
  // What is familiar as ground, or as the state in which an episode ends.
  struct Region {
    std::optional<Ellipsoid> ellipsoid;  // None if nothing is familiar.
    Vector seen_low;
    Vector seen_high;
    Vector low;  // With the margin, or the designer's limit.
    Vector high;
    bool has_blank = false;  // Whether a row with no features was seen.
  };

  static absl::StatusOr<Fence> Around(const KnownGround& known, const Posterior& posterior,
                                      const Context& context);
  absl::StatusOr<Region> Enclose(const Matrix& rows, double places, double enlargement,
                                 double margin_factor, const Context& context) const;
  // Returns the unfamiliar rows of `pick` whose reward the picks have settled.
  std::vector<int> FindSettled(const Posterior& posterior, const Observation& pick) const;
  absl::Status ApplyLimits(const std::vector<std::string>& names, const Limits& limits);

  const Region& RegionOf(Role role) const { return role == Role::kGround ? ground_ : ends_; }
  // Applies every test but the ellipsoid's. Sets noise below 0 to 0, in place.
  Cause JudgeWithoutEllipsoid(double* row, Role role) const;
  // Rewrites a row for the ellipsoid's test: scales overlaid classes back to a whole cell, and
  // clamps features that have a limit to their seen range.
  void Blend(double* row, Role role) const;
  // The share of a cell that the row's classes of terrain cover.
  double Cover(const double* row) const;
  void ScaleClasses(double* row, double factor) const;

  Region ground_;
  Region ends_;
  std::vector<int> classes_;
  Vector class_shares_;
  Eigen::ArrayX<bool> priced_;
  double least_cover_ = 1;
  double most_cover_ = 1;
  std::vector<int> limited_;
  Eigen::ArrayX<bool> is_forbidden_;
  std::vector<std::string> forbidden_;
  std::vector<std::string> layers_;
};

}  // namespace ird
