// The expected total is the derivative of the convex log Z(λ), so it rises with λ. A sweep tries
// kLanes values at once: some round the interpolated root, which converges in a few sweeps, and the
// rest across the bracket, which shrinks it even where interpolation misleads.
#include "core/target/tilt.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "base/status.h"
#include "core/mdp/soft_sweep.h"

namespace ird {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
// Beyond this position, the entropy is lost in the rounding of λ × reward, so λ counts as infinite.
constexpr double kFarthest = 40;
constexpr int kInterpolationPoints = 6;

// Positions are asinh(λ × the range's width): linear through 0, and logarithmic far from it.
struct Trial {
  double position = 0;
  double total = 0;
};

class Search {
 public:
  Search(const TotalRange& range, double target) : range_(range), target_(target) {}

  LaneValues Opening() const {
    const double reach = std::asinh(std::max(4.0, range_.width() / range_.step_width()));
    return reach * LaneValues(-1, -0.6, -0.25, 0, 0.25, 0.5, 0.75, 1);
  }

  void Record(const LaneValues& positions, const LaneValues& totals) {
    for (int lane = 0; lane < kLanes; ++lane) {
      const Trial trial = {positions[lane], totals[lane]};
      trials_.push_back(trial);
      if (Miss(trial) < Miss(best_)) best_ = trial;
      if (trial.position <= below_.position || trial.position >= above_.position) continue;
      noise_ = std::max({noise_, below_.total - trial.total, trial.total - above_.total});
      (trial.total < target_ ? below_ : above_) = trial;
    }
  }

  // The root, once no sweep can improve on it.
  std::optional<double> Root() const {
    if (Miss(best_) <= range_.Rounding(target_)) return best_.position;
    if (below_.position > kFarthest) return kInfinity;
    if (above_.position < -kFarthest) return -kInfinity;
    const double gap = above_.position - below_.position;
    const bool exhausted = gap <= 1e-15 * std::max(1.0, std::abs(best_.position));
    if (exhausted || Miss(best_) <= noise_) return best_.position;
    return std::nullopt;
  }

  LaneValues Next() {
    // Small steps, since one lane that overshoots sends the whole sweep into the slow log domain.
    const LaneValues outwards(0.3, 0.6, 0.9, 1.2, 1.5, 1.9, 2.4, 3);
    if (std::isinf(above_.position)) return below_.position + outwards;
    if (std::isinf(below_.position)) return above_.position - outwards;

    const double gap = above_.position - below_.position;
    LaneValues positions = below_.position + gap * LaneValues::LinSpaced(1, kLanes) / (kLanes + 1);
    const auto [root, error] = Interpolate();
    if (!(error < gap / 16 && root > below_.position && root < above_.position)) return positions;
    positions.head<5>() = root + error * Eigen::Array<double, 1, 5>(0, -0.5, 0.5, -3, 3);
    positions.tail<3>() = below_.position + gap * Eigen::Array<double, 1, 3>(0.25, 0.5, 0.75);
    return positions;
  }

 private:
  double Miss(const Trial& trial) const { return std::abs(trial.total - target_); }

  // Makes the total nearly linear in the two tails, where it slowly approaches an end of the range.
  double Logit(double total) const {
    return std::log((total - range_.lowest().value) / (range_.highest().value - total));
  }

  // Neville's scheme on the inverse function, through the trials nearest the bracket. Gives the
  // root and the last correction to it, or NaN where totals repeat.
  std::pair<double, double> Interpolate() {
    const double middle = (below_.position + above_.position) / 2;
    std::ranges::sort(trials_, {}, [&](const Trial& t) { return std::abs(t.position - middle); });
    std::array<double, kInterpolationPoints> offsets;
    std::array<double, kInterpolationPoints> roots;
    double error = kInfinity;
    double root = middle;
    for (int i = 0; i < kInterpolationPoints; ++i) {
      offsets[i] = Logit(trials_[i].total) - Logit(target_);
      roots[i] = trials_[i].position;
      const double previous = roots[0];
      for (int j = i - 1; j >= 0; --j) {
        roots[j] =
            roots[j + 1] + (roots[j + 1] - roots[j]) * offsets[i] / (offsets[j] - offsets[i]);
      }
      // Distant trials help until the function stops looking like a polynomial.
      if (i >= 2 && std::abs(roots[0] - previous) < error) {
        error = std::abs(roots[0] - previous);
        root = roots[0];
      }
    }
    return {root, error};
  }

  const TotalRange& range_;
  double target_;
  std::vector<Trial> trials_;
  Trial below_ = {-kInfinity, -kInfinity};
  Trial above_ = {kInfinity, kInfinity};
  Trial best_ = {0, kInfinity};
  double noise_ = 0;  // The most that a total was seen to fall as λ rose.
};

}  // namespace

absl::StatusOr<Tilt> FindTilt(const Mdp& mdp, const Quantity& quantity, const TotalRange& range,
                              double target, const Context& context) {
  const double rounding = range.Rounding(target);
  if (range.width() <= 2 * rounding) return Tilt{0};
  if (target >= range.highest().value - rounding) return Tilt{kInfinity};
  if (target <= range.lowest().value + rounding) return Tilt{-kInfinity};

  std::vector<RewardTable> features = {quantity.reward};
  if (!quantity.barred.values.empty()) features.push_back(quantity.barred);
  IRD_ASSIGN_OR_RETURN(
      SoftSweep sweep,
      SoftSweep::Create(mdp, FeatureTable::Of(features, mdp.state_count()), context));
  LaneMatrix weights = LaneMatrix::Constant(std::ssize(features), kLanes, kBarredReward);
  Search search(range, target);
  LaneValues positions = search.Opening();
  for (int sweeps = 1;; ++sweeps) {
    weights.row(0) = (positions.sinh() / range.width()).matrix();
    const SoftSweep::Batch& batch = sweep.Run(weights, context);
    IRD_RETURN_IF_ERROR(context.Check());
    if (!batch.totals.allFinite()) return absl::InternalError("an expected total is not finite");
    search.Record(positions, batch.totals.row(0).array());
    if (const std::optional<double> root = search.Root()) {
      return Tilt{std::sinh(*root) / range.width(), sweeps};
    }
    positions = search.Next();
  }
}

}  // namespace ird
