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
// With up to this many independent features, a person wrote each weight and each has a meaning.
// With more, they may be a sensor's raw channels, and the weights a fit.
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
  double best_reward = 0;   // What it gives them.
  double typical_cost = 1;  // How far the median place falls short of that.
  // Weights that give all ground a reward of 1, or zeros if none do. If they give goals 1 too,
  // adding any multiple of them to a reward changes no behaviour, and the constant is free.
  Vector constant;
  bool constant_is_free = false;

  Vector magnitudes;  // The largest that was seen or priced; 0 if it never was.
  Vector centre;      // The first weight that a written proxy gave it, or 0.
  // The newest price or, after that, written weight. Measured from the goal's reward, it is less by
  // best_reward × constant.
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

  // The prices that observation `index` sets: a first list also takes the goal to cost nothing.
  NamedValues PricesOf(int index) const;
  int64_t row_bytes() const;  // Of all the observations' rows, over all the features.
  // Rows of `observation`, over all the features.
  Matrix Widen(const Observation& observation, const Matrix& rows) const;
};

// Over `names`, which must then include every observation's features, or else over those features
// in the order in which they first come. Refusals name fields as the API's Posterior message does.
absl::StatusOr<Evidence> GatherEvidence(Observations observations,
                                        std::vector<std::string> names = {},
                                        const Context& context = {});

// Whether rows are a sensor's channels, with noise in each, and too few to span them. Directions in
// which they do not vary are then no ties among the features, only ones that chance left out.
bool AreFewAndNoisy(const Matrix& rows);

// The least weights that give a reward of 1 to each row, or zeros if none do.
Vector ConstantWeights(const Matrix& rows);

}  // namespace ird
