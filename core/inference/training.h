// What the written proxies' training states show, which sets the default prior and the fence.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/compute/matrix.h"
#include "core/inference/observation.h"

namespace ird {

// How much wider the prior is where training says nothing.
inline constexpr double kUnseenWidening = 10;

struct Training {
  Matrix seen;             // Every kind of training state, by feature.
  Vector magnitudes;       // Each feature's largest there; 0 if it was never seen.
  Vector best;             // The features that the first written proxy rewards most.
  double best_reward = 0;  // What it gives them, as written.
  double rationality = 1;  // The first written proxy's.
  Vector scales;           // Features are divided by these before the prior applies.
  double sigma = 1;        // The prior's deviation on scaled features.
  Matrix silent;           // Projects scaled features onto the directions in which they never vary.
};

// Over the features `names`, which must include every observation's. None if no proxy is written.
std::optional<Training> SurveyTraining(const Observations& observations,
                                       const std::vector<std::string>& names);

// The least weights that give a reward of 1 to each row that is counted, or zeros if none do.
// Adding any multiple of them to a reward changes no behaviour there.
Vector ConstantWeights(const Matrix& rows, const Vector& counts);

// The features of all the observations' MDPs, in the order in which they first come.
std::vector<std::string> FeatureNames(const Observations& observations);

// Where each of `names` stands in `among`, or -1.
std::vector<int> Positions(const std::vector<std::string>& names,
                           const std::vector<std::string>& among);

// Moves column i of `rows` to column positions[i] of a matrix `width` wide that is otherwise 0.
Matrix Widen(const Matrix& rows, const std::vector<int>& positions, int width);

}  // namespace ird
