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
  NamedValues ground;                 // Of one row alone: its features but for 0. NaN is no data.

  // Adds what `other` blames and this does not.
  void Merge(const Reason& other);
};

// Sample i's reward for row k is weights.row(i) · rows.row(k) - offsets[i].
struct SampleRewards {
  Matrix rows;
  Matrix weights;
  Vector offsets;
  Vector constants;  // What each sample adds to every episode's return. Their mean is 0.
  std::vector<std::string> names;  // Of the columns; empty for those that are no feature.

  Vector Cvar(double alpha) const;
  // By sample, of travelling `lengths` on each row.
  Vector Returns(const Vector& lengths) const;
};

// Immutable, and cheap to copy. Rows may have any features: one that the posterior lacks gets draws
// from the prior, seeded by the posterior and the name, and counts in full however faint it is.
class RewardModel {
 public:
  // Refusals name fields as the API's requests do.
  static absl::StatusOr<RewardModel> Create(std::shared_ptr<const Belief> belief, const Risk& risk,
                                            const Context& context);

  // The model for that world's episodes. Where they can end, the baseline goes on being taken off
  // until the horizon, as it would in an absorbing state with no features, so that it neither
  // hastens the end nor puts it off. Rewards are then measured from that state's.
  RewardModel In(const Mdp& mdp) const;

  const std::shared_ptr<const Belief>& belief() const { return belief_; }
  const Risk& risk() const { return risk_; }

  // Refuses a map that lacks a whole layer which training had.
  absl::Status CheckLayers(const Site& site) const;

  absl::StatusOr<Assessment> Assess(const FeatureRows& rows, const Context& context) const;
  // Whether the fence is on or not. The cause is kNone for a familiar row.
  Reason Why(const FeatureRows& rows, int row) const;
  // For the first few of `which` that differ.
  Reason WhyAll(const FeatureRows& rows, absl::Span<const int> which) const;
  // Whether a robot on ground that is unfamiliar for `own` meets nothing more on that for `other`.
  bool IsSameHazard(const Reason& own, const Reason& other) const;

  // What Assess takes the CVaR of.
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
  double ending_steps_ = 0;  // The discounted horizon, where episodes can end.
  double ended_reward_ = 0;
};

}  // namespace ird
