#include "core/planning/score.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/status.h"
#include "core/mdp/checks.h"
#include "core/planning/touches.h"
#include "core/risk/cvar.h"

namespace ird {
namespace {

constexpr double kSumTolerance = 1e-6;  // Wide enough for single precision.

class BorrowedPolicy final : public Policy {
 public:
  BorrowedPolicy(size_t step_stride, absl::Span<const double> probabilities,
                 absl::Span<const int32_t> actions)
      : step_stride_(step_stride), probabilities_(probabilities), actions_(actions) {}

  void Probabilities(int step, int state, absl::Span<double> out) const override {
    const size_t place = step * step_stride_ + state;
    if (!actions_.empty()) {
      std::ranges::fill(out, 0.0);
      out[actions_[place]] = 1;
      return;
    }
    const auto row = probabilities_.subspan(place * out.size(), out.size());
    const double sum = std::reduce(row.begin(), row.end());
    std::ranges::transform(row, out.begin(), [&](double chance) { return chance / sum; });
  }

 private:
  size_t step_stride_;  // In states.
  absl::Span<const double> probabilities_;
  absl::Span<const int32_t> actions_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Policy>> BorrowPolicy(const Mdp& mdp,
                                                     absl::Span<const double> probabilities,
                                                     absl::Span<const int32_t> actions) {
  if (probabilities.empty() == actions.empty())
    return Invalid("actions", "give either these or `action_probabilities`");
  const char* field = actions.empty() ? "action_probabilities" : "actions";
  const size_t states = mdp.state_count(), width = actions.empty() ? mdp.action_count() : 1;
  const size_t size = probabilities.size() + actions.size();
  if (size != states * width && size != states * width * mdp.horizon()) {
    return Invalid(field, "has ", size, " entries, but this world needs ", states * width,
                   " for one step, which then holds for all, or that many for each of its ",
                   mdp.horizon(), " steps");
  }
  for (size_t place = 0; place < size / width; ++place) {
    const auto refuse = [&](const auto&... words) {
      return Invalid(field, "at step ", place / states, " and state ", place % states, ", ",
                     words...);
    };
    if (!actions.empty()) {
      if (actions[place] >= 0 && actions[place] < mdp.action_count()) continue;
      return refuse(actions[place], " is not an action from 0 to ", mdp.action_count() - 1);
    }
    const auto row = probabilities.subspan(place * width, width);
    const double sum = std::reduce(row.begin(), row.end());
    if (!(std::abs(sum - 1) <= kSumTolerance)) return refuse("they sum to ", sum, ", not 1");
    if (std::ranges::min(row) < 0) return refuse("one is negative");
  }
  return std::make_unique<BorrowedPolicy>(size == states * width ? 0 : states, probabilities,
                                          actions);
}

absl::StatusOr<Score> ScoreOccupancy(const Mdp& mdp, const RewardModel& model,
                                     const Occupancy& occupancy, const Context& context) {
  if (mdp.site() != nullptr) IRD_RETURN_IF_ERROR(model.CheckLayers(*mdp.site()));
  const FeatureRows& rows = mdp.features().distinct();
  IRD_ASSIGN_OR_RETURN(const SampleRewards rewards, model.ForEpisodes(mdp).BySample(rows, context));
  const Vector returns = rewards.Returns(occupancy.KindLengths(mdp));
  Score score{SpreadOf(returns), Cvar(returns, model.risk().alpha)};
  if (!model.risk().fence) return score;
  IRD_ASSIGN_OR_RETURN(const Assessment assessment, model.Assess(rows, context));
  score.fence = ReportFence(mdp, model, assessment.unfamiliar, occupancy);
  return score;
}

std::optional<Vector> WrittenWeights(const Posterior& posterior, const FeatureTable& features) {
  if (!posterior.training()) return std::nullopt;
  const auto& written = posterior.training()->written;
  if (std::ranges::count(written, std::optional<double>()) == std::ssize(written))
    return std::nullopt;
  Vector weights = Vector::Zero(features.feature_count());
  const std::vector<int> positions = Positions(features.names(), posterior.names());
  for (int f = 0; f < weights.size(); ++f) {
    if (positions[f] >= 0) weights[f] = written[positions[f]].value_or(0);
  }
  return weights;
}

absl::StatusOr<double> LiteralReturn(const Mdp& mdp, const Vector& weights,
                                     const Context& context) {
  IRD_RETURN_IF_ERROR(context.MakeRoom(mdp.table_bytes()));
  const RewardTable reward = mdp.features().Tabulate(mdp.features().rows() * weights);
  if (Touches(mdp).empty()) return OptimalValue(mdp, reward, context, {.settle = true});
  IRD_ASSIGN_OR_RETURN(const Plan plan, PlanLiterally(mdp, reward, context));
  return plan.objective;
}

}  // namespace ird
