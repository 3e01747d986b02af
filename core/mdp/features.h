// The features of a world's states, and tables of rewards computed from them.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/compute/context.h"
#include "core/compute/matrix.h"

namespace ird {

// Weights, or one state's features, by feature name.
using NamedValues = std::map<std::string, double>;

// A reward per unit of length: an action collects its length times this.
struct RewardTable {
  std::vector<double> values;  // By state, or by state and action with the action varying fastest.
  int stride = 1;              // 1, or the number of actions.

  double at(int state, int action) const {
    return values[static_cast<size_t>(state) * stride + (stride > 1 ? action : 0)];
  }
};

// The reward of a forbidden action. It is low enough that no sum of real rewards makes up for it,
// yet far enough from the limit of a double that sums do not overflow.
inline constexpr double kBarredReward = -1e200;

struct FeatureColumn {
  std::string name;
  absl::Span<const double> values;
};

// A state's role in an episode. It tells featureless ground from a goal, whose row may also be 0.
enum class Role : uint8_t {
  kGround,
  kAbsorbing,  // A terminal state, or a tabular state that no action leaves.
  kGoal,
};

// Feature vectors, each with the role of the states that have it.
struct FeatureRows {
  std::vector<std::string> names;
  Matrix values;  // Row by feature.
  std::vector<Role> roles;
  // Laid out like `values`, and set where a layer has no data; the value there is 0. May be empty.
  std::vector<uint8_t> missing;

  int size() const { return static_cast<int>(values.rows()); }
  bool is_missing(int row, int feature) const {
    return !missing.empty() && missing[row * names.size() + feature] != 0;
  }
  bool is_complete(int row) const;
  int64_t bytes() const { return sizeof(double) * values.size(); }

  FeatureRows Select(absl::Span<const int> rows) const;
};

// The index in `among` of each of `names`, or -1.
std::vector<int> Positions(const std::vector<std::string>& names,
                           const std::vector<std::string>& among);

// Returns a matrix of `width` columns in which column positions[i] is column i of `rows`. Columns
// whose position is -1 are dropped, and the rest of the result is 0.
Matrix Widen(const Eigen::Ref<const Matrix>& rows, const std::vector<int>& positions, int width);

// Features per unit of length, for each place: a state, or a state and action. Each distinct
// vector, a "kind", is kept once, so that work per kind is cheap on a map of a million cells and
// five terrains.
class FeatureTable {
 public:
  FeatureTable() = default;
  // `kinds` is laid out like a RewardTable. States whose `absent` is set, such as walls, are left
  // out of counts().
  FeatureTable(FeatureRows distinct, std::vector<int32_t> kinds, int stride,
               absl::Span<const uint8_t> absent = {});

  // A table with one feature for each of `rewards`, of which there may be at most two.
  static FeatureTable Of(absl::Span<const RewardTable> rewards, int state_count);

  // Adds each column to the feature of the same name, creating the feature if need be. A column has
  // a value per state, or per state and action, and NaN for no data. A result larger than
  // kMaxFeatureValues is refused, with an error that names `field`.
  absl::StatusOr<FeatureTable> Plus(absl::Span<const FeatureColumn> columns,
                                    absl::string_view field, const Context& context,
                                    absl::Span<const uint8_t> absent = {}) const;

  const std::vector<std::string>& names() const { return distinct_.names; }
  int feature_count() const { return static_cast<int>(names().size()); }
  std::optional<int> Find(absl::string_view name) const;

  const FeatureRows& distinct() const { return distinct_; }  // A row for each kind.
  const Matrix& rows() const { return distinct_.values; }    // Kind by feature.
  int kind_count() const { return distinct_.size(); }
  // How many places have each kind. Walls are not counted.
  const Vector& counts() const { return counts_; }
  const std::vector<int32_t>& kinds() const { return kinds_; }
  int stride() const { return stride_; }
  int kind(int state, int action = 0) const {
    return kinds_[static_cast<size_t>(state) * stride_ + (stride_ > 1 ? action : 0)];
  }

  // Each feature's largest magnitude over the kinds that are counted.
  Vector Magnitudes() const;

  // `weights` in the order of names(). An unknown name is refused, with an error that names
  // `field`.
  absl::StatusOr<Vector> Align(const NamedValues& weights, absl::string_view field) const;
  NamedValues Name(const Vector& values) const;

  // Gives every place its kind's value.
  RewardTable Tabulate(const Vector& by_kind) const;

 private:
  FeatureRows distinct_;
  Vector counts_;
  std::vector<int32_t> kinds_;
  int stride_ = 1;
};

}  // namespace ird
