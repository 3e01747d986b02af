// Whether a feature vector is like any that the designer saw or priced. This is geometry: it
// depends on no reward and on no other cell. docs/model.md gives the rules.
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

// What the designer has ruled, by feature. A bound replaces the one that training would give.
struct Limits {
  struct Bounds {
    std::optional<double> min;
    std::optional<double> max;
  };

  std::map<std::string, Bounds> bounds;
  std::vector<std::string> forbidden;
};

// Why a row is unfamiliar. Where several hold, the first of them.
enum class Cause : uint8_t {
  kNone,
  kForbidden,
  kUnseen,
  kNoData,
  kOutOfRange,
  kUnclassified,
  kNewCombination,
};

constexpr Cause Foremost(Cause a, Cause b) {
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

  // Also rewrites each familiar row to what it is taken for: classes that cover most of a cell are
  // scaled to cover it all, so that ground never costs less because perception is less sure of it.
  std::vector<Cause> Judge(Matrix& rows, absl::Span<const Role> roles) const;

  // Of one feature's value alone: kNewCombination if only goals had it.
  Cause JudgeValue(int feature, double value, Role role) const;
  // The features most to blame where only their combination is new.
  std::vector<int> BlameCombination(const Vector& row, Role role) const;

  // None if no amount of the feature is familiar.
  std::optional<Range> FamiliarRange(int feature, Role role) const;
  bool IsForbidden(const std::string& name) const;
  const std::vector<std::string>& layers() const { return layers_; }
  // Whether its features are too many for each to mean something by itself.
  bool has_raw_features() const;

 private:
  // What is familiar as ground, or as the state in which an episode ends.
  struct Region {
    std::optional<Ellipsoid> ellipsoid;  // None if nothing is.
    Vector seen_low;
    Vector seen_high;
    Vector low;  // With the margin, or the designer's limit.
    Vector high;
    bool has_blank = false;  // A row with no features.
  };

  static absl::StatusOr<Fence> Around(const KnownGround& known, const Posterior& posterior,
                                      const Context& context);
  absl::StatusOr<Region> Enclose(const Matrix& rows, double places, double enlargement,
                                 double margin_factor, const Context& context) const;
  std::vector<int> FindSettled(const Posterior& posterior, const Observation& pick) const;
  absl::Status Limit(const std::vector<std::string>& names, const Limits& limits);

  const Region& RegionOf(Role role) const { return role == Role::kGround ? ground_ : ends_; }
  // These work on a row in place. The second makes of it what the ellipsoid is asked about.
  Cause Complete(double* row, Role role) const;
  void Blend(double* row, Role role) const;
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
