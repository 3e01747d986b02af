// What each cell of a site costs per unit of length, and whether it is unfamiliar.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "core/compute/context.h"
#include "core/mdp/mdp.h"
#include "core/risk/reward_model.h"

namespace ird {

// Rates are in the designer's units, and always above 0. Refusals name fields as the API's
// PlanRouteRequest does.
class CellRates {
 public:
  // The rate is the goal terrain's reward, or 0, less the cell's.
  static absl::StatusOr<CellRates> Literal(std::shared_ptr<const Site> site,
                                           const LiteralReward& reward,
                                           const Context& context = {});
  // The rate is the CVaR of what the cell loses against the best training state. The scope and
  // baseline of `risk` play no part.
  static absl::StatusOr<CellRates> Cautious(std::shared_ptr<const Site> site,
                                            std::shared_ptr<const Belief> belief, Risk risk,
                                            const Context& context);

  const Site& site() const { return *site_; }
  const std::optional<RewardModel>& model() const { return model_; }  // None for a literal reward.
  double rate(int state) const { return rates_[kinds_ != nullptr ? kinds_[state] : state]; }
  void Prefetch(int state) const {
    __builtin_prefetch(&rates_[kinds_ != nullptr ? kinds_[state] : state]);
  }
  bool unfamiliar(int state) const { return has_fence() && unfamiliar_[kinds_[state]] != 0; }
  bool has_fence() const { return !unfamiliar_.empty(); }
  bool is_uniform() const { return uniform_; }  // All familiar ground has one rate.
  double least_rate() const { return least_rate_; }
  double typical_rate() const { return typical_rate_; }

  // Assesses feature rows that a robot has sensed, whose names must start with the site's. The
  // result's `rewards` hold rates. Not for use with a reward table.
  absl::StatusOr<Assessment> Assess(const FeatureRows& rows, const Context& context) const;

 private:
  explicit CellRates(std::shared_ptr<const Site> site);

  void SetRates(Vector rates);
  double Floored(double rate) const { return rate > 0 ? rate : floor_; }

  std::shared_ptr<const Site> site_;
  const int32_t* kinds_;             // Null for a reward table, whose rates are by state.
  Vector rates_;                     // By kind.
  std::vector<uint8_t> unfamiliar_;  // By kind. Empty if every kind is familiar.
  bool uniform_ = false;
  double floor_ = 0;
  double least_rate_ = 0;
  double typical_rate_ = 0;

  Vector weights_;
  double goal_reward_ = 0;
  std::optional<RewardModel> model_;
};

}  // namespace ird
