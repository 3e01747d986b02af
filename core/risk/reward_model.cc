#include "core/risk/reward_model.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/str_format.h"
#include "base/status.h"
#include "core/compute/random.h"
#include "core/mdp/checks.h"
#include "core/mdp/limits.h"
#include "core/risk/cvar.h"

namespace ird {
namespace {

constexpr int kRowsPerTask = 1024;
constexpr int kValuesPerTask = 1 << 17;
constexpr size_t kMostBlamed = 12;

// Draws a weight per sample for a feature that the posterior lacks. The draws come in antithetic
// pairs, so that their mean is the prior's.
Vector DrawFromPrior(const Posterior& posterior, const std::string& name) {
  Random random(posterior.seed(), absl::StrCat("feature ", name));
  Vector draws(posterior.weights().rows());
  for (Eigen::Index i = 0; i < draws.size(); ++i) {
    draws[i] = i % 2 == 0 ? posterior.unseen_deviation() * random.Normal() : -draws[i - 1];
  }
  return draws;
}

bool IsGeometric(Cause cause) {
  return cause == Cause::kOutOfRange || cause == Cause::kNewCombination;
}

}  // namespace

// A block of rows, judged by the fence and split into the columns that get weights.
struct RewardModel::Reading {
  std::vector<Cause> causes;
  Matrix known;                     // By the posterior's features.
  Matrix others;                    // The sign of each feature that the posterior lacks.
  std::vector<int> other_features;  // The indices of those features.
  Vector blind;                     // 1 where a row's features do not say what the ground is.
  // For unfamiliar rows: 1 - row · Training::constant, the share of the free constant that the
  // row's features do not carry. It is 0 for familiar rows.
  Vector without_constant;
};

void Reason::Merge(const Reason& other) {
  const size_t known = features.size();
  for (const std::string& name : other.features) {
    if (features.size() < kMostBlamed && std::ranges::count(features, name) == 0)
      features.push_back(name);
  }
  const bool adds = features.size() > known ||
                    (other.features.empty() && text.find(other.text) == std::string::npos);
  if (adds && !IsGeometric(cause == other.cause ? cause : Cause::kNone)) {
    absl::StrAppend(&text, text.empty() ? "" : ", ", other.text);
  }
  cause = FirstCause(cause, other.cause);
}

Vector SampleRewards::Cvar(double alpha) const { return CvarOfRows(rows, weights, offsets, alpha); }

Vector SampleRewards::Returns(const Vector& lengths) const {
  return weights * (rows.transpose() * lengths) - offsets * lengths.sum() + constants;
}

absl::StatusOr<RewardModel> RewardModel::Create(std::shared_ptr<const Belief> belief,
                                                const Risk& risk, const Context& context) {
  IRD_RETURN_IF_ERROR(CheckFraction(risk.alpha, "risk.alpha"));
  IRD_RETURN_IF_ERROR(CheckPositive(risk.touch_tolerance, "risk.touch_tolerance"));
  IRD_ASSIGN_OR_RETURN(Vector offsets, belief->posterior->Offsets(risk.baseline, context));
  if (risk.fence && !belief->fence) {
    return absl::FailedPreconditionError(
        "the posterior rests on no written proxy, so nothing says what is familiar: add one, or "
        "set risk.disable_fence");
  }
  RewardModel model;
  model.belief_ = std::move(belief);
  model.risk_ = risk;
  model.offsets_ = std::make_shared<Vector>(std::move(offsets));
  return model;
}

RewardModel RewardModel::ForEpisodes(const Mdp& mdp) const {
  RewardModel model = *this;
  if (mdp.terminals().empty() || risk_.baseline == Baseline::kNone) return model;
  const double discount = mdp.discount();
  model.ending_steps_ =
      discount == 1 ? mdp.horizon() : (1 - std::pow(discount, mdp.horizon())) / (1 - discount);
  model.ended_reward_ = Cvar(belief_->posterior->written_zero() - offsets_->array(), risk_.alpha);
  return model;
}

absl::Status RewardModel::CheckLayers(const Site& site) const {
  if (!risk_.fence) return absl::OkStatus();
  for (const std::string& layer : belief_->fence->layers()) {
    if (site.features.Find(layer) || std::ranges::count(risk_.zero_layers, layer) > 0) continue;
    return Because(
        "MISSING_LAYER",
        absl::FailedPreconditionError(absl::StrCat("the map lacks the layer \"", layer,
                                                   "\", which training had: add it, or name it in "
                                                   "risk.zero_layers if it is 0 everywhere")),
        {layer});
  }
  return absl::OkStatus();
}

absl::Status RewardModel::CheckNames(const FeatureRows& rows) const {
  const Posterior& posterior = *belief_->posterior;
  const std::vector<int> positions = Positions(rows.names, posterior.names());
  const int64_t width = std::ssize(posterior.names()) + std::ranges::count(positions, -1);
  if (std::max<int64_t>(posterior.weights().rows(), kRowsPerTask) * width > kMaxFeatureValues) {
    return absl::ResourceExhaustedError(absl::StrCat(posterior.weights().rows(), " samples times ",
                                                     width, " features is over the limit of ",
                                                     kMaxFeatureValues));
  }
  const auto missing = std::ranges::find(positions, -1);
  if (posterior.training() || missing == positions.end()) return absl::OkStatus();
  return absl::FailedPreconditionError(
      absl::StrCat("the posterior has no weight for \"", rows.names[missing - positions.begin()],
                   "\", and with no written proxy it has no prior to draw one from"));
}

RewardModel::Reading RewardModel::Read(const FeatureRows& rows, int first, int count) const {
  const Posterior& posterior = *belief_->posterior;
  const std::vector<int> positions = Positions(rows.names, posterior.names());
  const auto values = rows.values.middleRows(first, count);
  Reading reading{.causes = std::vector<Cause>(count),
                  .known = Widen(values, positions, static_cast<int>(posterior.names().size())),
                  .others = Matrix(count, 0),
                  .blind = Vector::Zero(count),
                  .without_constant = Vector::Zero(count)};
  if (!belief_->fence) return reading;
  const Fence& fence = *belief_->fence;
  reading.causes =
      fence.Judge(reading.known, absl::MakeConstSpan(rows.roles).subspan(first, count));

  for (int f = 0; f < std::ssize(positions); ++f) {
    if (positions[f] >= 0 || values.col(f).isZero(0)) continue;
    reading.other_features.push_back(f);
    const Cause cause = fence.IsForbidden(rows.names[f]) ? Cause::kForbidden : Cause::kUnseen;
    for (int row = 0; row < count; ++row) {
      if (values(row, f) != 0) reading.causes[row] = FirstCause(reading.causes[row], cause);
    }
  }
  reading.others = values(kAll, reading.other_features).cwiseSign();
  const Training& training = *posterior.training();
  for (int row = 0; row < count; ++row) {
    Cause& cause = reading.causes[row];
    const bool complete = rows.is_complete(first + row);
    if (!complete) cause = FirstCause(cause, Cause::kNoData);
    if (!complete || cause == Cause::kUnclassified) reading.blind[row] = 1;
    if (cause != Cause::kNone && training.constant_is_free) {
      const double rest = 1 - reading.known.row(row).dot(training.constant);
      reading.without_constant[row] = std::abs(rest) > 1e-9 ? rest : 0;
    }
  }
  return reading;
}

// Keeps only the columns that some row uses, which saves most of the work where terrains are many.
SampleRewards RewardModel::Weigh(const FeatureRows& rows, const Reading& reading) const {
  const Posterior& posterior = *belief_->posterior;
  const Eigen::Index most = reading.known.cols() + reading.others.cols() + 2;
  SampleRewards rewards{.rows = Matrix(reading.known.rows(), most),
                        .weights = Matrix(posterior.weights().rows(), most),
                        .offsets = *offsets_,
                        .constants = Vector::Zero(offsets_->size())};
  const auto add = [&](const std::string& name, const auto& amounts, const auto& weights) {
    if (amounts.isZero(0)) return;
    rewards.rows.col(std::ssize(rewards.names)) = amounts;
    rewards.weights.col(std::ssize(rewards.names)) = weights();
    rewards.names.push_back(name);
  };
  for (int f = 0; f < reading.known.cols(); ++f) {
    add(posterior.names()[f], reading.known.col(f), [&] { return posterior.weights().col(f); });
  }
  for (int i = 0; i < reading.others.cols(); ++i) {
    const std::string& name = rows.names[reading.other_features[i]];
    add(name, reading.others.col(i), [&] { return DrawFromPrior(posterior, name); });
  }
  add("", reading.blind, [&] { return DrawFromPrior(posterior, ""); });
  add("", reading.without_constant, [&] { return -posterior.constants(); });
  rewards.rows.conservativeResize(Eigen::NoChange, std::ssize(rewards.names));
  rewards.weights.conservativeResize(Eigen::NoChange, std::ssize(rewards.names));
  return rewards;
}

absl::StatusOr<Assessment> RewardModel::Assess(const FeatureRows& rows,
                                               const Context& context) const {
  IRD_RETURN_IF_ERROR(CheckNames(rows));
  // The more rows a task has, the more of them share the samples in their tails.
  const Matrix& weights = belief_->posterior->weights();
  const int64_t width = std::max(weights.cols(), rows.values.cols()) + 2;
  const int per_task = static_cast<int>(
      std::max<int64_t>(kRowsPerTask, std::min<int64_t>(kValuesPerTask / width, rows.size() / 8)));
  const int64_t tasks = std::min(context.threads(), rows.size() / per_task + 1);
  IRD_RETURN_IF_ERROR(context.MakeRoom(
      9 * int64_t{rows.size()} +
      tasks * sizeof(double) * (3 * weights.size() + 4 * std::min(per_task, rows.size()) * width)));
  Assessment assessment{Vector(rows.size()), std::vector<uint8_t>(rows.size())};
  context.ParallelFor((rows.size() + per_task - 1) / per_task, [&](int task) {
    if (!context.Check().ok()) return;
    const int first = task * per_task, count = std::min(per_task, rows.size() - first);
    const Reading reading = Read(rows, first, count);
    assessment.rewards.segment(first, count) =
        Weigh(rows, reading).Cvar(risk_.alpha).array() - ended_reward_;
    for (int row = 0; risk_.fence && row < count; ++row) {
      assessment.unfamiliar[first + row] =
          static_cast<uint8_t>(reading.causes[row] != Cause::kNone);
    }
  });
  IRD_RETURN_IF_ERROR(context.Check());
  return assessment;
}

absl::StatusOr<SampleRewards> RewardModel::BySample(const FeatureRows& rows,
                                                    const Context& context) const {
  IRD_RETURN_IF_ERROR(CheckNames(rows));
  // The fence works on a few copies of the rows.
  const Matrix& weights = belief_->posterior->weights();
  IRD_RETURN_IF_ERROR(context.MakeRoom(sizeof(double) * (3 * rows.size() + weights.rows()) *
                                       (std::max(weights.cols(), rows.values.cols()) + 2)));
  SampleRewards rewards = Weigh(rows, Read(rows, 0, rows.size()));
  if (ending_steps_ > 0) {
    rewards.constants = ending_steps_ * (offsets_->mean() - offsets_->array());
    rewards.offsets.setConstant(belief_->posterior->written_zero());
  }
  return rewards;
}

double RewardModel::BestReward() const {
  const Posterior& posterior = *belief_->posterior;
  return Cvar(posterior.weights() * posterior.training()->best - *offsets_, risk_.alpha) -
         ended_reward_;
}

Reason RewardModel::Why(const FeatureRows& rows, int row) const {
  const Reading reading = Read(rows, row, 1);
  const Cause cause = reading.causes[0];
  if (cause == Cause::kNone) return {};
  const Fence& fence = *belief_->fence;
  const std::vector<std::string>& names = belief_->posterior->names();
  const Role role = rows.roles[row];
  Reason reason;
  const auto blame = [&](Cause own, const std::string& name, const std::string& text) {
    reason.Merge({own, {name}, text});
  };
  const std::vector<int> positions = Positions(rows.names, names);
  std::vector<uint8_t> has_no_data(names.size());
  for (int f = 0; f < std::ssize(positions); ++f) {
    const std::string& name = rows.names[f];
    if (rows.values(row, f) != 0) reason.ground[name] = rows.values(row, f);
    if (rows.is_missing(row, f)) {
      reason.ground[name] = NAN;
      blame(Cause::kNoData, name, "no data for " + name);
      if (positions[f] >= 0) has_no_data[positions[f]] = 1;
    } else if (rows.values(row, f) != 0 && fence.IsForbidden(name)) {
      blame(Cause::kForbidden, name, name + " (forbidden)");
    } else if (rows.values(row, f) != 0 && positions[f] < 0) {
      blame(Cause::kUnseen, name, name);
    }
  }
  for (int f = 0; f < std::ssize(names); ++f) {
    const double value = reading.known(0, f);
    const Cause own = has_no_data[f] != 0 ? Cause::kNone : fence.JudgeValue(f, value, role);
    if (own == Cause::kUnseen) blame(own, names[f], names[f]);
    if (own != Cause::kOutOfRange) continue;
    const Range range = fence.FamiliarRange(f, role).value_or(Range());
    blame(own, names[f],
          absl::StrFormat("%s (%.4g, where %.4g to %.4g is familiar)", names[f], value, range.low,
                          range.high));
  }
  if (cause == Cause::kUnclassified) reason.text = "ground of no known class";
  if (cause == Cause::kNewCombination) {
    for (const int f : fence.BlameCombination(reading.known.row(0), role))
      reason.features.push_back(names[f]);
    std::ranges::sort(reason.features);
    reason.text = "a new combination";
    for (const std::string& name : reason.features) {
      absl::StrAppend(&reason.text, name == reason.features.front() ? " of " : " and ", name);
    }
  }
  reason.cause = cause;
  return reason;
}

Reason RewardModel::WhyAll(const FeatureRows& rows, absl::Span<const int> which) const {
  constexpr size_t kMostRows = 100;
  Reason reason;
  for (size_t i = 0; i < which.size(); i += which.size() / kMostRows + 1)
    reason.Merge(Why(rows, which[i]));
  return reason;
}

bool RewardModel::IsSameHazard(const Reason& own, const Reason& other) const {
  // Which raw channels are out of range varies from cell to cell, and the edge of any hazard may be
  // unfamiliar only as a new combination.
  if (IsGeometric(own.cause) && IsGeometric(other.cause) &&
      (other.cause == Cause::kNewCombination || belief_->fence->has_raw_features())) {
    return true;
  }
  if (other.features.empty()) return other.cause == Cause::kNone || other.cause == own.cause;
  return std::ranges::all_of(other.features, [&](const std::string& name) {
    return std::ranges::count(own.features, name) > 0;
  });
}

}  // namespace ird
