#include "core/planning/trajectory_cvar.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/status.h"
#include "core/mdp/mixture.h"
#include "core/planning/cvar_master.h"
#include "core/risk/cvar.h"

namespace ird {
namespace {

constexpr int kMostRounds = 300;  // Past this the reply gives the gap that is left.
constexpr double kRelativeGap = 1e-8;

// A policy, and the reward for which it is optimal. Only the policies in the current lottery stay
// in memory. If another returns to the lottery, value iteration recomputes it from its reward.
struct Column {
  Vector reward_by_kind;
  Optimum optimum;
  Occupancy occupancy;
};

class ColumnGeneration {
 public:
  ColumnGeneration(const Mdp& mdp, const SampleRewards& rewards, const Touches& touches,
                   double penalty, const Context& context)
      : mdp_(mdp),
        rewards_(rewards),
        touches_(touches),
        penalty_(penalty),
        context_(context),
        returns_(0, rewards.weights.rows()) {}

  absl::StatusOr<Plan> Run(double alpha) {
    Lottery lottery{.value = -HUGE_VAL,
                    .adversary = Vector::Constant(returns_.cols(), 1.0 / returns_.cols())};
    double bound = HUGE_VAL;
    const auto closed = [&](double value) {
      return bound - value <= kRelativeGap * (std::abs(bound) + spread_);
    };
    for (int round = 0; round < kMostRounds; ++round) {
      IRD_RETURN_IF_ERROR(context_.Check());
      Column column{
          .reward_by_kind =
              (rewards_.rows * (rewards_.weights.transpose() * lottery.adversary)).array() -
              rewards_.offsets.dot(lottery.adversary)};
      IRD_ASSIGN_OR_RETURN(column.optimum, Solve(column));
      bound = std::min(bound, column.optimum.value + rewards_.constants.dot(lottery.adversary));
      // The second test catches a gap that is only rounding in the linear program, which no new
      // policy would close.
      if (round > 0 &&
          (closed(lottery.value) || closed((returns_ * lottery.adversary).maxCoeff()))) {
        break;
      }
      IRD_RETURN_IF_ERROR(Add(std::move(column)));
      IRD_ASSIGN_OR_RETURN(lottery, BestLottery(returns_, alpha));
      for (size_t k = 0; k < columns_.size(); ++k) {
        if (lottery.shares[k] == 0) columns_[k] = {std::move(columns_[k].reward_by_kind)};
      }
      if (closed(lottery.value)) break;
    }
    return Draw(lottery, bound);
  }

 private:
  absl::StatusOr<Optimum> Solve(const Column& column) const {
    return touches_.Solve(mdp_.features().Tabulate(column.reward_by_kind), penalty_, context_);
  }

  absl::Status Add(Column column) {
    IRD_ASSIGN_OR_RETURN(column.occupancy,
                         ComputeOccupancy(mdp_, *column.optimum.policy, context_));
    const Vector returns = rewards_.Returns(column.occupancy.KindLengths(mdp_));
    returns_.conservativeResize(returns_.rows() + 1, Eigen::NoChange);
    returns_.bottomRows(1) =
        returns.transpose().array() - penalty_ * touches_.Expected(column.occupancy);
    spread_ = std::min(spread_, returns.maxCoeff() - returns.minCoeff());
    columns_.push_back(std::move(column));
    return absl::OkStatus();
  }

  absl::StatusOr<Plan> Draw(const Lottery& lottery, double bound) {
    Plan plan{.objective = lottery.value, .optimality_gap = std::max(bound - lottery.value, 0.0)};
    std::vector<WeightedPolicy> parts;
    for (size_t k = 0; k < columns_.size(); ++k) {
      const double share = lottery.shares[k];
      Column& column = columns_[k];
      if (share == 0) continue;
      if (column.optimum.policy == nullptr) {
        IRD_ASSIGN_OR_RETURN(column.optimum, Solve(column));
        IRD_ASSIGN_OR_RETURN(column.occupancy,
                             ComputeOccupancy(mdp_, *column.optimum.policy, context_));
      }
      parts.push_back({column.optimum.policy, share});
      for (const auto& [state, action, count, weight] : column.occupancy.visits) {
        plan.occupancy.visits.push_back({state, action, share * count, share * weight});
      }
      for (const auto& [state, chance] : column.occupancy.final_states) {
        plan.occupancy.final_states.push_back({state, share * chance});
      }
    }
    plan.objective += penalty_ * touches_.Expected(plan.occupancy);
    IRD_ASSIGN_OR_RETURN(plan.policy, Mix(mdp_, std::move(parts), context_));
    return plan;
  }

  const Mdp& mdp_;
  const SampleRewards& rewards_;
  const Touches& touches_;
  double penalty_;
  const Context& context_;
  std::vector<Column> columns_;
  Matrix returns_;            // Column by sample.
  double spread_ = HUGE_VAL;  // The least range of a column's returns: a scale for the gap.
};

}  // namespace

absl::StatusOr<Plan> MaximizeTrajectoryCvar(const Mdp& mdp, const RewardModel& model,
                                            const Touches& touches, const Context& context) {
  const FeatureTable& features = mdp.features();
  IRD_ASSIGN_OR_RETURN(const SampleRewards rewards, model.BySample(features.distinct(), context));
  RewardTable lowest, highest;
  if (!touches.empty()) {
    // A lottery may use a touch as a hedge, so the penalty must outweigh it under every sample.
    lowest = features.Tabulate(rewards.Cvar(1));
    highest = features.Tabulate(-CvarOfRows(-rewards.rows, rewards.weights, -rewards.offsets, 1));
  }
  Plan plan;
  const auto attempt = [&](double penalty) -> absl::StatusOr<const Occupancy*> {
    plan = {};
    IRD_ASSIGN_OR_RETURN(
        plan, ColumnGeneration(mdp, rewards, touches, penalty, context).Run(model.risk().alpha));
    return &plan.occupancy;
  };
  IRD_RETURN_IF_ERROR(touches.RaisePenalty(lowest, highest, attempt, context));
  return plan;
}

}  // namespace ird
