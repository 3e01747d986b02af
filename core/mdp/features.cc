#include "core/mdp/features.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/hash/hash.h"
#include "base/status.h"
#include "core/mdp/checks.h"
#include "core/mdp/limits.h"

namespace ird {
namespace {

constexpr int kPlacesPerCheck = 1 << 14;

// Reads a table and extra columns place by place. Places are states and actions if any of the
// inputs varies by action, and states otherwise.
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
      hash = absl::HashOf(hash, Bits(column, place));
    }
    return hash;
  }

  bool Same(size_t a, size_t b) const {
    return kind(a) == kind(b) && std::ranges::all_of(columns_, [&](const FeatureColumn& column) {
             return Bits(column, a) == Bits(column, b);
           });
  }

 private:
  uint64_t Bits(const FeatureColumn& column, size_t place) const {
    return std::bit_cast<uint64_t>(value(column, place) + 0.0);  // -0 is 0.
  }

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

bool FeatureRows::is_complete(int row) const {
  return missing.empty() || std::count(&missing[row * names.size()],
                                       &missing[row * names.size()] + names.size(), 1) == 0;
}

FeatureRows FeatureRows::Select(absl::Span<const int> rows) const {
  FeatureRows selected{.names = names, .values = Matrix(rows.size(), names.size())};
  for (const int row : rows) {
    selected.values.row(std::ssize(selected.roles)) = values.row(row);
    selected.roles.push_back(roles[row]);
    if (missing.empty()) continue;
    const uint8_t* first = &missing[row * names.size()];
    selected.missing.insert(selected.missing.end(), first, first + names.size());
  }
  return selected;
}

std::vector<int> Positions(const std::vector<std::string>& names,
                           const std::vector<std::string>& among) {
  absl::flat_hash_map<absl::string_view, int> index;
  for (int i = 0; i < std::ssize(among); ++i) index.emplace(among[i], i);
  std::vector<int> positions;
  positions.reserve(names.size());
  for (const std::string& name : names) {
    const auto found = index.find(name);
    positions.push_back(found != index.end() ? found->second : -1);
  }
  return positions;
}

Matrix Widen(const Eigen::Ref<const Matrix>& rows, const std::vector<int>& positions, int width) {
  Matrix wide = Matrix::Zero(rows.rows(), width);
  for (Eigen::Index row = 0; row < rows.rows(); ++row) {
    for (Eigen::Index f = 0; f < rows.cols(); ++f) {
      if (positions[f] >= 0) wide(row, positions[f]) = rows(row, f);
    }
  }
  return wide;
}

FeatureTable::FeatureTable(FeatureRows distinct, std::vector<int32_t> kinds, int stride,
                           absl::Span<const uint8_t> absent)
    : distinct_(std::move(distinct)), kinds_(std::move(kinds)), stride_(stride) {
  std::vector<int64_t> counts(kind_count());
  for (size_t state = 0, place = 0; place < kinds_.size(); ++state, place += stride_) {
    if (!absent.empty() && absent[state] != 0) continue;
    for (int action = 0; action < stride_; ++action) ++counts[kinds_[place + action]];
  }
  counts_ = Eigen::VectorX<int64_t>::Map(counts.data(), kind_count()).cast<double>();
}

FeatureTable FeatureTable::Of(absl::Span<const RewardTable> rewards, int state_count) {
  const FeatureTable blank({.values = Matrix(1, 0), .roles = {Role::kGround}},
                           std::vector<int32_t>(state_count), 1);
  std::vector<FeatureColumn> columns;
  for (const RewardTable& reward : rewards) {
    columns.push_back({absl::StrCat(columns.size()), reward.values});
  }
  return *blank.Plus(columns, "", {});  // Cannot fail with fewer than three columns.
}

absl::StatusOr<FeatureTable> FeatureTable::Plus(absl::Span<const FeatureColumn> columns,
                                                absl::string_view field, const Context& context,
                                                absl::Span<const uint8_t> absent) const {
  std::vector<std::string> names = distinct_.names;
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
  IRD_RETURN_IF_ERROR(context.MakeRoom(sizeof(int32_t) * overlay.size()));
  std::vector<int32_t> kinds(overlay.size());
  for (uint32_t place = 0; place < kinds.size(); ++place) {
    if (place % kPlacesPerCheck == 0) IRD_RETURN_IF_ERROR(context.Check());
    if (place > 0 && overlay.Same(place, place - 1)) {
      kinds[place] = kinds[place - 1];
      continue;
    }
    const auto [entry, is_new] = known.try_emplace(place, examples.size());
    if (is_new) examples.push_back(place);
    // Ask for memory before `known` and `examples` next double.
    if (is_new && examples.size() >= kPlacesPerCheck && std::has_single_bit(examples.size())) {
      IRD_RETURN_IF_ERROR(context.MakeRoom(36 * examples.size()));
    }
    kinds[place] = entry->second;
    if (names.size() > 2 && std::cmp_greater(examples.size() * names.size(), kMaxFeatureValues)) {
      return Invalid(field, "distinct feature vectors times features is over the limit of ",
                     kMaxFeatureValues);
    }
  }

  known.clear();
  IRD_RETURN_IF_ERROR(context.MakeRoom(sizeof(double) * examples.size() * (names.size() + 2)));
  FeatureRows all{.names = names, .values = Matrix::Zero(examples.size(), names.size())};
  const auto mark_missing = [&](size_t kind, size_t feature) {
    all.missing.resize(all.values.size());
    all.missing[kind * names.size() + feature] = 1;
  };
  for (int kind = 0; kind < all.size(); ++kind) {
    if (kind % kPlacesPerCheck == 0) IRD_RETURN_IF_ERROR(context.Check());
    const int base = overlay.kind(examples[kind]);
    all.values.row(kind).head(feature_count()) = rows().row(base);
    all.roles.push_back(distinct_.roles[base]);
    for (int f = 0; f < feature_count(); ++f) {
      if (distinct_.is_missing(base, f)) mark_missing(kind, f);
    }
    for (size_t i = 0; i < columns.size(); ++i) {
      const double value = overlay.value(columns[i], examples[kind]);
      if (std::isnan(value)) {
        mark_missing(kind, targets[i]);
      } else {
        all.values(kind, targets[i]) += value;
      }
    }
  }
  return FeatureTable(std::move(all), std::move(kinds), overlay.stride(), absent);
}

std::optional<int> FeatureTable::Find(absl::string_view name) const {
  const auto found = std::find(names().begin(), names().end(), name);
  if (found == names().end()) return std::nullopt;
  return static_cast<int>(found - names().begin());
}

Vector FeatureTable::Magnitudes() const {
  Vector largest = Vector::Zero(feature_count());
  for (int kind = 0; kind < kind_count(); ++kind) {
    if (counts_[kind] > 0) largest = largest.cwiseMax(rows().row(kind).transpose().cwiseAbs());
  }
  return largest;
}

absl::StatusOr<Vector> FeatureTable::Align(const NamedValues& weights,
                                           absl::string_view field) const {
  return AlignByName(weights, names(), field);
}

NamedValues FeatureTable::Name(const Vector& values) const {
  NamedValues named;
  for (int i = 0; i < feature_count(); ++i) named[names()[i]] = values[i];
  return named;
}

RewardTable FeatureTable::Tabulate(const Vector& by_kind) const {
  RewardTable table{.values = std::vector<double>(kinds_.size()), .stride = stride_};
  std::ranges::transform(kinds_, table.values.begin(), [&](int kind) { return by_kind[kind]; });
  return table;
}

}  // namespace ird
