#include "core/planning/trajectory_cvar.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/status.h"
#include "core/planning/cvar.h"
#include "core/planning/cvar_master.h"
#include "core/planning/mixture.h"

namespace ird {
namespace {

constexpr int kMostRounds = 300;  // Past this the reply gives the gap that is left.
constexpr double kRelativeGap = 1e-8;

// A policy, and the reward that it is the best for. Only those in the current lottery are kept in
// memory: value iteration gives the others back if they return to it.
struct Column {
  Vector reward_by_kind;
  Optimum optimum;
  Occupancy occupancy;
};

class ColumnGeneration {
 public:
  ColumnGeneration(const Mdp& mdp, const Matrix& weights, const Vector& offsets, const Fence& fence,
                   const Context& context)
      : mdp_(mdp),
        weights_(weights),
        offsets_(offsets),
        fence_(fence),
        context_(context),
        returns_(0, weights.rows()) {}

  absl::StatusOr<Plan> Run(double alpha) {
    Lottery lottery{.value = -HUGE_VAL,
                    .adversary = Vector::Constant(weights_.rows(), 1.0 / weights_.rows())};
    double bound = HUGE_VAL;
    const auto closed = [&](double value) {
      return bound - value <= kRelativeGap * (std::abs(bound) + spread_);
    };
    for (int round = 0; round < kMostRounds; ++round) {
      IRD_RETURN_IF_ERROR(context_.Check());
      Column column{
          .reward_by_kind =
              (mdp_.features().rows() * (weights_.transpose() * lottery.adversary)).array() -
              offsets_.dot(lottery.adversary)};
      IRD_ASSIGN_OR_RETURN(column.optimum, Solve(column));
      bound = std::min(bound, column.optimum.value);
      // The second test is for rounding in the linear program, which no new policy would mend.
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
    return fence_.Solve(mdp_.features().Tabulate(column.reward_by_kind), context_);
  }

  absl::Status Add(Column column) {
    IRD_ASSIGN_OR_RETURN(column.occupancy, Occupy(mdp_, *column.optimum.policy, context_));
    const Vector lengths = column.occupancy.KindLengths(mdp_);
    const Vector returns =
        weights_ * (mdp_.features().rows().transpose() * lengths) - offsets_ * lengths.sum();
    returns_.conservativeResize(returns_.rows() + 1, Eigen::NoChange);
    returns_.bottomRows(1) =
        returns.transpose().array() - fence_.penalty() * fence_.ExpectedTouches(column.occupancy);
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
        IRD_ASSIGN_OR_RETURN(column.occupancy, Occupy(mdp_, *column.optimum.policy, context_));
      }
      parts.push_back({column.optimum.policy, share});
      for (const auto& [state, action, count] : column.occupancy.visits) {
        plan.occupancy.visits.push_back({state, action, share * count});
      }
      for (const auto& [state, chance] : column.occupancy.final_states) {
        plan.occupancy.final_states.push_back({state, share * chance});
      }
    }
    IRD_ASSIGN_OR_RETURN(plan.policy, Mix(mdp_, std::move(parts), context_));
    return plan;
  }

  const Mdp& mdp_;
  const Matrix& weights_;
  const Vector& offsets_;
  const Fence& fence_;
  const Context& context_;
  std::vector<Column> columns_;
  Matrix returns_;            // Column by sample.
  double spread_ = HUGE_VAL;  // The least over columns, as a scale for the gap.
};

}  // namespace

absl::StatusOr<Plan> MaximizeTrajectoryCvar(const Mdp& mdp, const Matrix& weights,
                                            const Vector& offsets, double alpha, Fence& fence,
                                            const Context& context) {
  if (!fence.empty()) {
    // A lottery may take a touch as a hedge, so the penalty must be too dear under every sample.
    const FeatureTable& features = mdp.features();
    IRD_ASSIGN_OR_RETURN(const Vector lowest,
                         CvarOfRows(features.rows(), weights, offsets, 1, context));
    IRD_ASSIGN_OR_RETURN(const Vector negated,
                         CvarOfRows(-features.rows(), weights, -offsets, 1, context));
    fence.Price(features.Tabulate(lowest), features.Tabulate(-negated));
  }
  return ColumnGeneration(mdp, weights, offsets, fence, context).Run(alpha);
}

}  // namespace ird
