#include "core/risk/fence.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "absl/strings/str_join.h"
#include "base/status.h"
#include "core/mdp/checks.h"
#include "core/mdp/limits.h"
#include "core/risk/answers.h"

namespace ird {
namespace {

// How far beyond its seen range a feature may go, as a share of that range.
constexpr double kRangeMargin = 0.25;
// A feature that was never negative may go this share of its range below 0, as noise. Such an
// amount counts as 0.
constexpr double kNoiseBelowZero = 0.05;
constexpr double kLeastClassified = 0.5;  // The share of a cell that known classes must cover.
// How far unpriced classes may overfill a cell and still be scaled back to a whole one.
constexpr double kMostUnpricedOverlay = 0.25;
// Further factors on the ellipsoid and, for raw features, on the range margin of goals and
// absorbing states. A goal is seen once, so a new one differs from it by the noise of both. On the
// paper's raw observations these values refuse under one goal in a thousand.
constexpr double kEndEnlargement = 1.15;
constexpr double kRawEndMargin = 4;
constexpr int kMostSettledRows = 128;

// The extra margin, as a share of the range, for a measurement with few values that are nearly all
// different, since more draws from the same source would fall outside them. For a Gaussian the
// range then reaches about four deviations from the mean. Evenly spaced values get none: they are
// taken to be levels, all of which training has shown.
double SamplingMargin(const Matrix& rows, int feature, double places) {
  constexpr double kLeastValues = 6, kMostPlaces = 2000, kPlacesPerValue = 8;
  if (places > kMostPlaces) return 0;
  Vector values = rows.col(feature);
  std::ranges::sort(values);
  const Eigen::Index count = std::ranges::unique(values).begin() - values.begin();
  if (count < kLeastValues || count * kPlacesPerValue < places) return 0;
  const Vector gaps = values.segment(1, count - 1) - values.head(count - 1);
  return gaps.isConstant(gaps[0], 1e-6) ? 0 : kLeastValues / count;
}

absl::Status CheckLimits(const Limits& limits) {
  if (limits.bounds.size() + limits.forbidden.size() > kMaxFeatures) {
    return Invalid("limits", "these and the forbidden features are over the limit of ",
                   kMaxFeatures);
  }
  for (const std::string& name : limits.forbidden) {
    IRD_RETURN_IF_ERROR(CheckFeatureName(name, "forbidden_features"));
  }
  for (const auto& [name, bounds] : limits.bounds) {
    IRD_RETURN_IF_ERROR(CheckFeatureName(name, "limits"));
    const std::string field = absl::StrCat("limits[\"", name, "\"]");
    if (!bounds.min && !bounds.max) return Invalid(field, "has neither `min` nor `max`");
    IRD_RETURN_IF_ERROR(CheckNumber(bounds.min.value_or(0), field + ".min"));
    IRD_RETURN_IF_ERROR(CheckNumber(bounds.max.value_or(0), field + ".max"));
    if (bounds.min && bounds.max && *bounds.min > *bounds.max) {
      return Invalid(field, "`min` is ", *bounds.min, ", which is above `max`, ", *bounds.max);
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Fence> Fence::Create(const Posterior& posterior, const Limits& limits,
                                    const Context& context) {
  IRD_RETURN_IF_ERROR(CheckLimits(limits));
  const Evidence& evidence = posterior.evidence();
  // The known ground, a working copy, and the matrices of an ellipsoid.
  const int64_t width = std::ssize(evidence.names);
  IRD_RETURN_IF_ERROR(
      context.MakeRoom(3 * evidence.row_bytes() + 6 * sizeof(double) * width * width));
  KnownGround known(evidence);
  IRD_ASSIGN_OR_RETURN(Fence fence, Around(known, posterior, context));
  for (const auto& observation : evidence.observations) {
    if (observation->pick() == nullptr) continue;
    const std::vector<int> settled = fence.FindSettled(posterior, *observation);
    if (settled.empty()) continue;
    known.AddSettled(evidence, *observation, settled);
    IRD_ASSIGN_OR_RETURN(fence, Around(known, posterior, context));
  }
  IRD_RETURN_IF_ERROR(fence.ApplyLimits(evidence.names, limits));
  return fence;
}

absl::StatusOr<Fence> Fence::Around(const KnownGround& known, const Posterior& posterior,
                                    const Context& context) {
  Fence fence;
  fence.class_shares_ = known.class_shares;
  for (int f = 0; f < known.class_shares.size(); ++f) {
    if (known.class_shares[f] > 0) fence.classes_.push_back(f);
  }
  fence.priced_ = known.priced;
  fence.least_cover_ = known.least_cover;
  fence.most_cover_ = known.most_cover;
  fence.layers_ = known.layers;
  fence.is_forbidden_.setZero(known.priced.size());

  Matrix rows(known.ground.rows() + known.ends.rows(), known.ground.cols());
  Eigen::Index count = 0;
  for (const auto& row : known.ground.rowwise()) {
    rows.row(count) = row;
    const double cover = fence.Cover(&rows(count, 0));
    if (cover < kLeastClassified * known.least_cover) continue;
    if (cover > 0)
      fence.ScaleClasses(&rows(count, 0),
                         std::clamp(cover, known.least_cover, known.most_cover) / cover);
    ++count;
  }
  rows.middleRows(count, known.ends.rows()) = known.ends;
  rows.conservativeResize(count + known.ends.rows(), Eigen::NoChange);

  // Prices hold in any combination, so with price lists alone the ellipsoid is as large as it may
  // be. Only the features' ranges, and linear relations among them, then limit what is familiar.
  const bool only_prices = posterior.training()->rows.rows() == 0;
  const double enlargement =
      only_prices ? Ellipsoid::kMostEnlargement : Ellipsoid::kLeastEnlargement;
  IRD_ASSIGN_OR_RETURN(fence.ground_,
                       fence.Enclose(rows.topRows(count), known.places, enlargement, 1, context));
  IRD_ASSIGN_OR_RETURN(fence.ends_,
                       fence.Enclose(rows, known.places, kEndEnlargement * enlargement,
                                     fence.has_raw_features() ? kRawEndMargin : 1, context));
  return fence;
}

absl::StatusOr<Fence::Region> Fence::Enclose(const Matrix& rows, double places, double enlargement,
                                             double margin_factor, const Context& context) const {
  const Vector zeros = Vector::Zero(rows.cols());
  Region region{.seen_low = zeros, .seen_high = zeros, .low = zeros, .high = zeros};
  if (rows.rows() == 0) return region;
  IRD_ASSIGN_OR_RETURN(region.ellipsoid, Ellipsoid::Fit(rows, places, enlargement, context));
  region.seen_low = region.seen_high = rows.row(0);
  for (const auto& row : rows.rowwise()) {
    region.seen_low = region.seen_low.cwiseMin(row.transpose());
    region.seen_high = region.seen_high.cwiseMax(row.transpose());
    region.has_blank |= row.isZero(0);
  }
  // The fewer states were seen, the wider the margin.
  const double least_share =
      kRangeMargin * margin_factor * std::pow(region.ellipsoid->sampling_factor(), 2);
  for (int f = 0; f < rows.cols(); ++f) {
    // A class may cover any part of a cell, up to all of it.
    const bool is_class = class_shares_[f] > 0;
    const double low = is_class ? 0 : region.seen_low[f];
    const double high = is_class ? std::max(region.seen_high[f], priced_[f] / class_shares_[f])
                                 : region.seen_high[f];
    const double size = std::max(std::abs(low), std::abs(high));
    const double share = std::min(least_share + SamplingMargin(rows, f, places), 1.0);
    const double margin = high - low > 1e-9 * size ? share * (high - low) : kRangeMargin * size;
    region.low[f] = low == 0 ? 0 : low - margin;
    region.high[f] = high == 0 ? 0 : high + margin;
  }
  return region;
}

std::vector<int> Fence::FindSettled(const Posterior& posterior, const Observation& pick) const {
  const Matrix rows = posterior.evidence().Widen(pick, pick.seen.values);
  Matrix judged = rows;
  const std::vector<Cause> causes = Judge(judged, pick.seen.roles);
  std::vector<int> open;
  for (int row = 0; row < rows.rows(); ++row) {
    if (causes[row] == Cause::kNone || causes[row] == Cause::kUnclassified) continue;
    // Settling what gravel costs says nothing of the cliff that some of it lies on.
    bool also_out_of_range = false;
    for (int f = 0; causes[row] == Cause::kUnseen && f < rows.cols(); ++f) {
      also_out_of_range |= JudgeValue(f, rows(row, f), pick.seen.roles[row]) == Cause::kOutOfRange;
    }
    if (!also_out_of_range) open.push_back(row);
  }
  std::vector<int> some;
  for (size_t i = 0; i < open.size(); i += open.size() / kMostSettledRows + 1)
    some.push_back(open[i]);
  for (int f = 0; some.size() < open.size() && f < rows.cols(); ++f) {
    some.push_back(std::ranges::max(open, {}, [&](int row) { return std::abs(rows(row, f)); }));
  }
  std::erase_if(some, [&](int row) {
    return DoubtingSamples(posterior, rows.row(row)).size() >=
           kMostDoubt * posterior.weights().rows();
  });
  return some;
}

absl::Status Fence::ApplyLimits(const std::vector<std::string>& names, const Limits& limits) {
  for (const auto& [name, bounds] : limits.bounds) {
    IRD_RETURN_IF_ERROR(CheckNoTypo(name, names, "limits"));
    const int f = Positions({name}, names)[0];
    if (f < 0 || !FamiliarRange(f, Role::kGoal)) {
      return Invalid("limits", "\"", name,
                     "\" was never seen or priced, so no amount of it has a cost: "
                     "price it first");
    }
    limited_.push_back(f);
    for (Region* region : {&ground_, &ends_}) {
      if (region->low[f] == region->high[f]) continue;
      region->low[f] = bounds.min.value_or(region->low[f]);
      region->high[f] = bounds.max.value_or(region->high[f]);
    }
  }
  forbidden_ = limits.forbidden;
  for (const std::string& name : forbidden_) {
    IRD_RETURN_IF_ERROR(CheckNoTypo(name, names, "forbidden_features"));
    if (const int f = Positions({name}, names)[0]; f >= 0) is_forbidden_[f] = true;
  }
  return absl::OkStatus();
}

double Fence::Cover(const double* row) const {
  double cover = 0;
  for (const int f : classes_) cover += row[f] * class_shares_[f];
  return cover;
}

void Fence::ScaleClasses(double* row, double factor) const {
  for (const int f : classes_) row[f] *= factor;
}

Cause Fence::JudgeValue(int feature, double value, Role role) const {
  const Region& region = RegionOf(role);
  if (value != 0 && is_forbidden_[feature]) return Cause::kForbidden;
  const double low = region.low[feature], high = region.high[feature];
  if (value >= low && value <= high) return Cause::kNone;
  if (region.seen_low[feature] == 0 && region.seen_high[feature] == 0) {
    return FamiliarRange(feature, Role::kGoal) ? Cause::kNewCombination : Cause::kUnseen;
  }
  const bool noise = low == 0 && value < 0 && value >= -kNoiseBelowZero * region.seen_high[feature];
  return noise ? Cause::kNone : Cause::kOutOfRange;
}

Cause Fence::JudgeWithoutEllipsoid(double* row, Role role) const {
  const Region& region = RegionOf(role);
  const int width = static_cast<int>(region.low.size());
  Cause cause = Cause::kNone;
  bool blank = true;
  for (int f = 0; f < width; ++f) {
    const Cause own = JudgeValue(f, row[f], role);
    cause = FirstCause(cause, own);
    if (row[f] < 0 && region.low[f] == 0) row[f] = 0;
    blank &= row[f] == 0;
  }
  const double cover = Cover(row);
  const bool unclassified = (blank && !region.has_blank) ||
                            (role == Role::kGround && cover < kLeastClassified * least_cover_);
  if (unclassified && cause == Cause::kNone) return Cause::kUnclassified;
  return cause;
}

void Fence::Blend(double* row, Role role) const {
  const Region& region = RegionOf(role);
  double priced = 0;
  for (const int f : classes_) priced += priced_[f] ? row[f] * class_shares_[f] : 0;
  const double cover = Cover(row);
  if (cover > most_cover_ && cover - priced <= most_cover_ + kMostUnpricedOverlay) {
    ScaleClasses(row, most_cover_ / cover);
  }
  for (const int f : limited_) row[f] = std::clamp(row[f], region.seen_low[f], region.seen_high[f]);
}

std::vector<Cause> Fence::Judge(Matrix& rows, absl::Span<const Role> roles) const {
  std::vector<Cause> causes(rows.rows());
  Matrix taken = rows, blends(rows.rows(), rows.cols());
  std::vector<int> ends;
  for (int row = 0; row < rows.rows(); ++row) {
    causes[row] = JudgeWithoutEllipsoid(&taken(row, 0), roles[row]);
    const double cover = Cover(&taken(row, 0));
    if (roles[row] != Role::kGround) {
      ends.push_back(row);
    } else if (cover > 0 && cover < least_cover_ - 1e-9) {
      ScaleClasses(&taken(row, 0), least_cover_ / cover);
    }
    blends.row(row) = taken.row(row);
    Blend(&blends(row, 0), roles[row]);
  }
  Vector radii = Vector::Constant(rows.rows(), HUGE_VAL);
  if (ground_.ellipsoid) radii = ground_.ellipsoid->SquaredRadii(blends);
  if (ends_.ellipsoid) radii(ends) = ends_.ellipsoid->SquaredRadii(blends(ends, kAll));
  for (int row = 0; row < rows.rows(); ++row) {
    if (roles[row] == Role::kGoal && rows.row(row).isZero(0)) {
      causes[row] = Cause::kNone;  // A goal with no features is always familiar.
    } else if (causes[row] == Cause::kNone && radii[row] > 1 + 1e-9) {
      causes[row] = Cause::kNewCombination;
    }
    if (causes[row] == Cause::kNone) rows.row(row) = taken.row(row);
  }
  return causes;
}

std::vector<int> Fence::BlameCombination(const Vector& row, Role role) const {
  constexpr size_t kMostBlamed = 5;
  constexpr double kLeastShare = 0.2;
  if (!RegionOf(role).ellipsoid) return {};
  Vector blame =
      (row.array() != 0).select(RegionOf(role).ellipsoid->Contributions(row).cwiseAbs(), 0);
  // If ground has a feature that only goals had, blame that feature first, then all its others.
  for (int f = 0; f < row.size(); ++f) {
    if (JudgeValue(f, row[f], role) == Cause::kNewCombination) {
      blame = (row.array() != 0).cast<double>().matrix() + Vector::Unit(row.size(), f);
    }
  }
  std::vector<int> order(row.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](int f) { return blame[f]; });
  order.resize(std::min(order.size(), kMostBlamed));
  std::erase_if(order, [&](int f) { return blame[f] <= kLeastShare * blame.maxCoeff(); });
  return order;
}

std::optional<Range> Fence::FamiliarRange(int feature, Role role) const {
  const Region& region = RegionOf(role);
  if (is_forbidden_[feature] || (region.seen_low[feature] == 0 && region.seen_high[feature] == 0)) {
    return std::nullopt;
  }
  return Range{region.low[feature], region.high[feature]};
}

bool Fence::IsForbidden(const std::string& name) const {
  return std::ranges::count(forbidden_, name) > 0;
}

bool Fence::has_raw_features() const {
  return ground_.ellipsoid && ground_.ellipsoid->dimensions() - std::ssize(classes_) > kFewFeatures;
}

}  // namespace ird
