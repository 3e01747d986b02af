#include "core/mdp/value_iteration.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/status.h"
#include "core/compute/pacer.h"
#include "core/mdp/bellman.h"

namespace ird {
namespace {

constexpr double kTolerance = 1e-8;
constexpr int kStepsPerTest = 4;
// The cap on discount^-step, by which undiscounted costs are scaled. At this factor any cost
// outweighs the reward, and a larger one could overflow.
constexpr double kMostGrowth = 1e30;

// The values at step t are discounted to step t and not to step 0, so undiscounted costs are scaled
// by discount^-t.
class Iteration {
 public:
  // Step t's actions go to row t modulo `kept_steps` of the policy.
  Iteration(const Mdp& mdp, const RewardTable& reward, const IterationOptions& options,
            int kept_steps, const Context& context)
      : mdp_(mdp),
        reward_(reward),
        options_(options),
        context_(context),
        kept_steps_(kept_steps),
        bellman_(mdp, Stride(reward, options), context),
        policy_(std::make_shared<DeterministicPolicy>(kept_steps, mdp.state_count(),
                                                      mdp.action_count())),
        values_(mdp),
        later_(mdp),
        latest_(mdp) {}

  static int Stride(const RewardTable& reward, const IterationOptions& options) {
    return std::max(reward.stride, options.costs != nullptr ? options.costs->stride : 1);
  }

  absl::StatusOr<Optimum> Run() {
    IRD_RETURN_IF_ERROR(
        Crew::With(context_, bellman_.threads(), [&](Crew& crew) { return Sweep(crew); }));
    Optimum optimum{.policy = std::move(policy_),
                    .values = Vector::Map(values_.data(), mdp_.state_count())};
    for (const auto& [state, chance] : mdp_.initial()) optimum.value += chance * values_[state];
    return optimum;
  }

 private:
  double Growth(int step) const { return std::min(std::pow(mdp_.discount(), -step), kMostGrowth); }

  absl::Status Sweep(Crew& crew) {
    const int horizon = mdp_.horizon();
    std::ranges::transform(options_.final_values, values_.data(),
                           [growth = Growth(horizon)](double value) { return growth * value; });
    const bool steady = options_.costs == nullptr || mdp_.discount() == 1;
    Pacer pacer;
    for (int step = horizon, next_test = step - kStepsPerTest; step > 0;) {
      if (!steady || step == horizon)
        bellman_.SetReward(reward_, options_.costs, options_.cost_weight * Growth(step - 1));
      const int count = steady ? std::min(bellman_.steps_at_once(), step) : 1;
      bellman_.BackUp(crew, {&values_, &latest_, &later_}, *policy_, count,
                      [&](int taken) { return (step - 1 - taken) % kept_steps_; });
      for (int taken = 0; taken < count % 3; ++taken) {
        std::swap(latest_, later_);
        std::swap(later_, values_);
      }
      step -= count;
      IRD_RETURN_IF_ERROR(pacer.Check(context_, count * mdp_.transition_count()));
      if (!options_.settle || !steady || step > next_test || step < 4 * kStepsPerTest) continue;
      next_test = step - kStepsPerTest;
      if (!GainsRepeat(step)) continue;
      if (Extrapolate(crew, step)) break;
      next_test -= (horizon - step) / 8;  // Back off, since a failed attempt costs about ten steps.
    }
    return absl::OkStatus();
  }

  Eigen::Map<Eigen::ArrayXd> View(Field& field) const { return {field.data(), mdp_.state_count()}; }

  // The error that each of the remaining `steps` may add, given the magnitudes of a value and of
  // its gain per step.
  template <typename Value, typename Gain>
  static auto Slack(const Value& value, const Gain& gain, int steps) {
    return value * (kTolerance / steps) + gain * kTolerance;
  }

  // Whether every state's last gain is its previous gain, discounted. The scan starts at the state
  // that failed last time, so it usually ends at once.
  bool GainsRepeat(int steps) {
    for (int left = mdp_.state_count(); left > 0; --left) {
      const double before = mdp_.discount() * (later_[witness_] - latest_[witness_]);
      const double gain = values_[witness_] - later_[witness_];
      if (std::abs(gain - before) > Slack(std::abs(values_[witness_]), std::abs(gain), steps) / 4)
        return false;
      if (++witness_ == mdp_.state_count()) witness_ = 0;
    }
    return true;
  }

  // Tries to skip the remaining `steps`, by supposing that each adds the last step's gains again,
  // discounted. The values then lie on a line, along which the backup is convex. So if the backup
  // agrees with the line at both ends and in the middle, it agrees everywhere, and the actions that
  // are best in the middle are best everywhere. If all states have the same gain, testing one point
  // is enough. This extends the span test (Puterman, Markov Decision Processes, 6.6) to worlds
  // whose parts gain at different rates, as walled-off parts do.
  bool Extrapolate(Crew& crew, int steps) {
    const double discount = mdp_.discount();
    Eigen::ArrayXd gains = View(values_) - View(later_);
    const Eigen::ArrayXd slack = Slack(View(values_).abs(), gains.abs(), steps);
    const double common = mdp_.terminals().empty() ? gains[0] : 0;
    const bool uniform = ((gains - common).abs() <= slack).all();
    if (uniform) gains = common;
    const double span =
        discount == 1 ? steps : discount * (1 - std::pow(discount, steps)) / (1 - discount);
    Field guess(mdp_);
    for (const double along : uniform ? std::vector{0.0} : std::vector{span, 0.0, span / 2}) {
      View(guess) = View(values_) + along * gains;
      bellman_.BackUp(crew, {&guess, &latest_}, *policy_, 1,
                      [&](int /*taken*/) { return (steps - 1) % kept_steps_; });
      const auto on_line = View(values_) + discount * (1 + along) * gains;
      if (!((View(latest_) - on_line).abs() - 2 * slack <= 0).all()) return false;
    }
    View(values_) += span * gains;
    policy_->RepeatBefore((steps - 1) % kept_steps_);
    return true;
  }

  const Mdp& mdp_;
  const RewardTable& reward_;
  const IterationOptions& options_;
  const Context& context_;
  const int kept_steps_;
  Bellman bellman_;
  std::shared_ptr<DeterministicPolicy> policy_;
  Field values_;  // At this step, the next, and the one after.
  Field later_;
  Field latest_;
  int witness_ = 0;
};

absl::StatusOr<Optimum> Iterate(const Mdp& mdp, const RewardTable& reward, const Context& context,
                                const IterationOptions& options, int kept_steps) {
  const int64_t states = DeterministicPolicy::Pad(mdp.state_count());
  IRD_RETURN_IF_ERROR(context.MakeRoom(
      Bellman::Bytes(mdp, Iteration::Stride(reward, options)) +
      states * (4 * sizeof(double) + int64_t{kept_steps} * (mdp.action_count() > 256 ? 2 : 1))));
  return Iteration(mdp, reward, options, kept_steps, context).Run();
}

}  // namespace

absl::StatusOr<Optimum> ValueIteration(const Mdp& mdp, const RewardTable& reward,
                                       const Context& context, const IterationOptions& options) {
  return Iterate(mdp, reward, context, options, mdp.horizon());
}

absl::StatusOr<double> OptimalValue(const Mdp& mdp, const RewardTable& reward,
                                    const Context& context, const IterationOptions& options) {
  IRD_ASSIGN_OR_RETURN(const Optimum optimum, Iterate(mdp, reward, context, options, 1));
  return optimum.value;
}

}  // namespace ird
