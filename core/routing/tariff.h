// What each cell of a grid costs per unit of length, and whether it is unfamiliar.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/compute/context.h"
#include "core/mdp/mdp.h"
#include "core/planning/belief.h"
#include "core/planning/risk.h"

namespace ird {

// The verdict on a cell that differs from the map.
struct Appraisal {
  double rate = 0;
  // What makes the cell unfamiliar; null if it is not.
  std::shared_ptr<const std::vector<std::string>> blame;
};

// A belief that also covers features which the map lacks.
struct WidenedBelief {
  Belief belief;
  Vector magnitudes;
};

// Rates are in the designer's units, and always above 0. Refusals name fields as the API's
// PlanRouteRequest does.
class Tariff {
 public:
  // The rate is the goal terrain's reward, or 0, less the cell's. `mdp` must be a grid.
  static absl::StatusOr<Tariff> Literal(std::shared_ptr<const Mdp> mdp,
                                        const LiteralReward& reward);
  // The rate is the CVaR of what the cell loses against the best training state. The scope and
  // baseline of `risk` play no part.
  static absl::StatusOr<Tariff> Cautious(std::shared_ptr<const Mdp> mdp,
                                         std::shared_ptr<const Posterior> posterior,
                                         const Risk& risk, const Context& context);

  const Mdp& mdp() const { return *mdp_; }
  double rate(int state) const { return rates_[kinds_ != nullptr ? kinds_[state] : state]; }
  bool unfamiliar(int state) const { return has_fence() && unfamiliar_[kinds_[state]] != 0; }
  bool has_fence() const { return !unfamiliar_.empty(); }
  double least_rate() const { return least_rate_; }
  double typical_rate() const { return typical_rate_; }
  int64_t bytes() const;

  // For an unfamiliar state: the features that make it so.
  std::vector<std::string> Blame(int state) const;

  // Judges `state` with `sensed` laid over its features, whose names may be new to the map. Keep
  // `widened` between calls: like cells then share it.
  absl::StatusOr<Appraisal> Appraise(int state, const NamedValues& sensed,
                                     std::optional<WidenedBelief>& widened) const;

 private:
  explicit Tariff(std::shared_ptr<const Mdp> mdp);

  void SetRates(Vector rates);
  double Floored(double rate) const { return rate > 0 ? rate : floor_; }
  absl::StatusOr<Vector> Rates(const Belief& belief, const Matrix& rows,
                               const Context& context) const;
  absl::StatusOr<Appraisal> AppraiseCautiously(NamedValues features,
                                               std::optional<WidenedBelief>& widened) const;

  std::shared_ptr<const Mdp> mdp_;
  const int32_t* kinds_;             // Null for a reward table, whose rates are by state.
  Vector rates_;                     // By kind.
  std::vector<uint8_t> unfamiliar_;  // By kind; empty where none is.
  double floor_ = 0;
  double least_rate_ = 0;
  double typical_rate_ = 0;

  Vector weights_;
  double goal_reward_ = 0;

  std::optional<Belief> belief_;
  std::shared_ptr<const Posterior> posterior_;
  Vector magnitudes_;
  Risk risk_;
};

}  // namespace ird
