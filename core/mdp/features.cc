#include "core/mdp/features.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/hash/hash.h"
#include "base/status.h"
#include "core/mdp/checks.h"
#include "core/mdp/limits.h"

namespace ird {
namespace {

// A table and further columns, read place by place at the finest of their strides.
class Overlay {
 public:
  Overlay(const FeatureTable& table, absl::Span<const FeatureColumn> columns)
      : table_(table), columns_(columns), size_(table.kinds().size()) {
    for (const FeatureColumn& column : columns) size_ = std::max(size_, column.values.size());
    stride_ = size_ / (table.kinds().size() / table.stride());
  }

  size_t size() const { return size_; }
  int stride() const { return static_cast<int>(stride_); }
  int kind(size_t place) const { return Read(table_.kinds(), place); }
  double value(const FeatureColumn& column, size_t place) const {
    return Read(column.values, place);
  }

  size_t Hash(size_t place) const {
    size_t hash = absl::HashOf(kind(place));
    for (const FeatureColumn& column : columns_) {
      hash = absl::HashOf(hash, std::bit_cast<uint64_t>(value(column, place) + 0.0));  // -0 is 0.
    }
    return hash;
  }

  bool Same(size_t a, size_t b) const {
    return kind(a) == kind(b) && std::ranges::all_of(columns_, [&](const FeatureColumn& column) {
             return value(column, a) == value(column, b);
           });
  }

 private:
  template <typename Values>
  typename Values::value_type Read(const Values& values, size_t place) const {
    return values[values.size() == size_ ? place : place / stride_];
  }

  const FeatureTable& table_;
  absl::Span<const FeatureColumn> columns_;
  size_t size_;
  size_t stride_;
};

}  // namespace

FeatureTable::FeatureTable(std::vector<std::string> names, Matrix rows, std::vector<int32_t> kinds,
                           int stride, absl::Span<const uint8_t> absent)
    : names_(std::move(names)), rows_(std::move(rows)), kinds_(std::move(kinds)), stride_(stride) {
  std::vector<int64_t> counts(rows_.rows());
  for (size_t state = 0, place = 0; place < kinds_.size(); ++state, place += stride_) {
    if (!absent.empty() && absent[state] != 0) continue;
    for (int action = 0; action < stride_; ++action) ++counts[kinds_[place + action]];
  }
  counts_ = Eigen::VectorX<int64_t>::Map(counts.data(), rows_.rows()).cast<double>();
}

FeatureTable FeatureTable::Of(const RewardTable& reward) {
  const FeatureTable blank({}, Matrix(1, 0), std::vector<int32_t>(reward.values.size()),
                           reward.stride);
  // One column is always within the limit.
  return *blank.Plus({FeatureColumn{.name = "reward", .values = reward.values}});
}

absl::StatusOr<FeatureTable> FeatureTable::Plus(absl::Span<const FeatureColumn> columns,
                                                absl::Span<const uint8_t> absent) const {
  std::vector<std::string> names = names_;
  std::vector<size_t> targets;
  for (const FeatureColumn& column : columns) {
    targets.push_back(std::ranges::find(names, column.name) - names.begin());
    if (targets.back() == names.size()) names.push_back(column.name);
  }

  const Overlay overlay(*this, columns);
  const auto hash = [&](uint32_t place) { return overlay.Hash(place); };
  const auto same = [&](uint32_t a, uint32_t b) { return overlay.Same(a, b); };
  absl::flat_hash_map<uint32_t, int32_t, decltype(hash), decltype(same)> known(0, hash, same);
  std::vector<uint32_t> examples;  // A place of each kind.
  std::vector<int32_t> kinds(overlay.size());
  for (uint32_t place = 0; place < kinds.size(); ++place) {
    if (place > 0 && overlay.Same(place, place - 1)) {
      kinds[place] = kinds[place - 1];
      continue;
    }
    const auto [entry, is_new] = known.try_emplace(place, examples.size());
    if (is_new) examples.push_back(place);
    kinds[place] = entry->second;
    if (names.size() > 1 && std::cmp_greater(examples.size() * names.size(), kMaxFeatureValues)) {
      return absl::InvalidArgumentError(absl::StrCat(
          "distinct feature vectors times features is over the limit of ", kMaxFeatureValues));
    }
  }

  Matrix rows = Matrix::Zero(examples.size(), names.size());
  for (Eigen::Index kind = 0; kind < rows.rows(); ++kind) {
    rows.row(kind).head(feature_count()) = rows_.row(overlay.kind(examples[kind]));
    for (size_t i = 0; i < columns.size(); ++i) {
      rows(kind, targets[i]) += overlay.value(columns[i], examples[kind]);
    }
  }
  return FeatureTable(std::move(names), std::move(rows), std::move(kinds), overlay.stride(),
                      absent);
}

std::optional<int> FeatureTable::Find(absl::string_view name) const {
  const auto found = std::find(names_.begin(), names_.end(), name);
  if (found == names_.end()) return std::nullopt;
  return static_cast<int>(found - names_.begin());
}

Vector FeatureTable::Magnitudes() const {
  Vector largest = Vector::Zero(feature_count());
  for (int kind = 0; kind < kind_count(); ++kind) {
    if (counts_[kind] > 0) largest = largest.cwiseMax(rows_.row(kind).transpose().cwiseAbs());
  }
  return largest;
}

absl::StatusOr<Vector> FeatureTable::Align(const NamedValues& weights,
                                           absl::string_view field) const {
  return AlignByName(weights, names_, field);
}

NamedValues FeatureTable::Name(const Vector& values) const {
  NamedValues named;
  for (int i = 0; i < feature_count(); ++i) named[names_[i]] = values[i];
  return named;
}

RewardTable FeatureTable::Tabulate(const Vector& by_kind) const {
  RewardTable table{.values = std::vector<double>(kinds_.size()), .stride = stride_};
  std::ranges::transform(kinds_, table.values.begin(), [&](int kind) { return by_kind[kind]; });
  return table;
}

}  // namespace ird
