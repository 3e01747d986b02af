// The one function from a feature row to its reward, whether it is unfamiliar, and why. Each answer
// depends on that row alone, so plans, routes, targets, questions and streams all agree.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/mdp/mdp.h"
#include "core/risk/belief.h"
#include "core/risk/risk.h"

namespace ird {

// By row.
struct Assessment {
  Vector rewards;  // The CVaR over the samples, per unit of length and in the designer's units.
  std::vector<uint8_t> unfamiliar;  // All 0 where the fence is off.
};

// Why a row is unfamiliar.
struct Reason {
  Cause cause = Cause::kNone;
  std::vector<std::string> features;  // Those to blame. Ground of no known class may have none.
  std::string text;                   // For people, as in "slope (30, where 0 to 14 is familiar)".
  // The row's nonzero features, with NaN for no data. Set only by Why, for a single row.
  NamedValues ground;

  // Adds what `other` blames and this does not.
  void Merge(const Reason& other);
};

// Sample i's reward for row k is weights.row(i) · rows.row(k) - offsets[i].
struct SampleRewards {
  Matrix rows;
  Matrix weights;
  Vector offsets;
  Vector constants;  // What each sample adds to every episode's return. Their mean is 0.
  std::vector<std::string> names;  // By column; empty for a column that is not a feature.

  Vector Cvar(double alpha) const;
  // Each sample's return for travelling lengths[k] on each row k.
  Vector Returns(const Vector& lengths) const;
};

// Immutable, and cheap to copy. Rows may have any features: one that the posterior lacks gets draws
// from the prior, seeded by the posterior and the name, and counts in full however faint it is.
class RewardModel {
 public:
  // Refusals name fields as the API's requests do.
  static absl::StatusOr<RewardModel> Create(std::shared_ptr<const Belief> belief, const Risk& risk,
                                            const Context& context);

  // Returns the model for the episodes of `mdp`. If it has terminal states, the baseline is still
  // subtracted at every step from an episode's end to the horizon, as in an absorbing state with no
  // features. So the baseline makes ending neither more nor less attractive. Rewards are then
  // measured from that absorbing state's.
  RewardModel ForEpisodes(const Mdp& mdp) const;

  const std::shared_ptr<const Belief>& belief() const { return belief_; }
  const Risk& risk() const { return risk_; }

  // Refuses a map that lacks a whole layer which training had.
  absl::Status CheckLayers(const Site& site) const;

  absl::StatusOr<Assessment> Assess(const FeatureRows& rows, const Context& context) const;
  // Says why a row is unfamiliar, even if the fence is off. The cause is kNone for a familiar row.
  Reason Why(const FeatureRows& rows, int row) const;
  // Merges the reasons of an even sample of the rows in `which`.
  Reason WhyAll(const FeatureRows& rows, absl::Span<const int> which) const;
  // Whether a robot on ground that is unfamiliar for reason `own` meets no further hazard on ground
  // that is unfamiliar for reason `other`.
  bool IsSameHazard(const Reason& own, const Reason& other) const;

  // Each sample's reward for each row. Assess gives the CVaR of these.
  absl::StatusOr<SampleRewards> BySample(const FeatureRows& rows, const Context& context) const;
  // The CVaR of the best training state.
  double BestReward() const;

 private:
  struct Reading;

  RewardModel() = default;

  absl::Status CheckNames(const FeatureRows& rows) const;
  Reading Read(const FeatureRows& rows, int first, int count) const;
  SampleRewards Weigh(const FeatureRows& rows, const Reading& reading) const;

  std::shared_ptr<const Belief> belief_;
  Risk risk_;
  std::shared_ptr<const Vector> offsets_;
  double ending_steps_ = 0;  // The discounted horizon if episodes can end, and otherwise 0.
  double ended_reward_ = 0;  // The CVaR of a step after the episode has ended.
};

}  // namespace ird
