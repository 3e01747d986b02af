// What the written proxies and price lists say, brought to one set of features and units.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/compute/matrix.h"
#include "core/inference/observation.h"

namespace ird {

// How much wider the prior is where training says nothing.
inline constexpr double kUnseenWidening = 10;
// With up to this many independent features, each weight is taken to be written by a person. With
// more, the features may be a sensor's raw channels and the weights the result of a fit.
inline constexpr int kFewFeatures = 12;

// "The designer's units" are those of the first written proxy, or else of the first price list.
// Vectors are by feature.
struct Training {
  double rationality = 1;  // The agent's units, in which samples are drawn, per designer's unit.
  std::vector<double> unit_rates;  // By observation: the designer's units per unit of its own.

  // Every written proxy's rows, with how many places have each and its reward as written.
  Matrix rows;
  Vector counts;
  Vector rewards;

  Vector best;              // The features that the first written proxy rewards most; else 0.
  double best_reward = 0;   // That proxy's reward for `best`.
  double typical_cost = 1;  // How far the median place falls short of `best_reward`.
  // Weights that give all ground a reward of 1, or zeros if none do. If they give goals 1 too,
  // adding any multiple of them to a reward changes no behaviour, and the constant is free.
  Vector constant;
  bool constant_is_free = false;

  Vector magnitudes;  // The largest amount that was seen or priced; 0 if there was none.
  Vector centre;      // The first weight that a written proxy gave the feature, or 0.
  // The feature's newest price, unless a later proxy wrote a weight for it; with no price, its
  // first written weight. Subtract best_reward × constant to measure it from the goal's reward.
  std::vector<std::optional<double>> written;

  Vector scales;     // Features are divided by these before the prior applies.
  double sigma = 1;  // The prior's deviation on scaled features, in the agent's units.
  Matrix silent;     // Columns that span the directions in which scaled features never vary.
};

// A posterior's observations, over one list of features.
struct Evidence {
  Observations observations;
  std::vector<std::string> names;
  std::optional<Training> training;  // None if all the observations are picks.

  // The prices that observation `index` sets. With no written proxy, the first list also prices at
  // 0 the unnamed features that only goals and other ends have.
  NamedValues PricesOf(int index) const;
  // The size of all the observations' rows, once widened to all the features.
  int64_t row_bytes() const;
  // Widens `rows` from the features of `observation` to all the features.
  Matrix Widen(const Observation& observation, const Matrix& rows) const;
};

// The evidence is over `names`, which must include every observation's features. If `names` is
// empty, it is over those features in order of first appearance. Refusals name fields as the API's
// Posterior message does.
absl::StatusOr<Evidence> GatherEvidence(Observations observations,
                                        std::vector<std::string> names = {},
                                        const Context& context = {});

// Whether `rows` look like noisy sensor channels, with too few rows to span them all. If so, a
// direction in which the rows do not vary is an accident of sampling, not a relation among the
// features.
bool AreFewAndNoisy(const Matrix& rows);

// The minimum-norm weights that give each row a reward of 1, or zeros if none do.
Vector ConstantWeights(const Matrix& rows);

}  // namespace ird
