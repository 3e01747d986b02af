// What a robot can tell apart in a world, and rewards made of it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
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

struct FeatureColumn {
  std::string name;
  absl::Span<const double> values;
};

// Features per unit of length. Each distinct vector, a "kind", is kept once, so that work per kind
// is cheap on a map of a million cells and five terrains.
class FeatureTable {
 public:
  FeatureTable() = default;
  // `kinds` is laid out like a RewardTable. Places whose `absent` is set, such as walls, are not
  // counted.
  FeatureTable(std::vector<std::string> names, Matrix rows, std::vector<int32_t> kinds, int stride,
               absl::Span<const uint8_t> absent = {});

  // A table whose one feature is `reward`.
  static FeatureTable Of(const RewardTable& reward);

  // Adds each column to the feature of its name, which is made if need be. A column has a value
  // per state, or one per state and action. Fails past kMaxFeatureValues.
  absl::StatusOr<FeatureTable> Plus(absl::Span<const FeatureColumn> columns,
                                    absl::Span<const uint8_t> absent = {}) const;

  const std::vector<std::string>& names() const { return names_; }
  int feature_count() const { return static_cast<int>(names_.size()); }
  std::optional<int> Find(absl::string_view name) const;

  const Matrix& rows() const { return rows_; }  // Kind by feature.
  int kind_count() const { return static_cast<int>(rows_.rows()); }
  const Vector& counts() const { return counts_; }  // The places of each kind; 0 for a wall's.
  const std::vector<int32_t>& kinds() const { return kinds_; }
  int stride() const { return stride_; }
  int kind(int state, int action = 0) const {
    return kinds_[static_cast<size_t>(state) * stride_ + (stride_ > 1 ? action : 0)];
  }

  // Each feature's largest magnitude over the kinds that are counted.
  Vector Magnitudes() const;

  // `weights` in the order of names(). A name that is not here is refused as a fault of `field`.
  absl::StatusOr<Vector> Align(const NamedValues& weights, absl::string_view field) const;
  NamedValues Name(const Vector& values) const;

  // Gives every place its kind's value.
  RewardTable Tabulate(const Vector& by_kind) const;

 private:
  std::vector<std::string> names_;
  Matrix rows_;
  Vector counts_;
  std::vector<int32_t> kinds_;
  int stride_ = 1;
};

}  // namespace ird
