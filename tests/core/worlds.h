// Small worlds for the core's tests, and answers about them that owe nothing to the core's sweeps.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/compute/random.h"
#include "core/inference/infer.h"
#include "core/mdp/build.h"
#include "core/mdp/policy.h"
#include "core/risk/reward_model.h"
#include "gtest/gtest.h"

namespace ird::test {

template <typename T>
T Unwrap(absl::StatusOr<T> result) {
  EXPECT_TRUE(result.ok()) << result.status();
  return std::move(result).value();
}

using SharedMdp = std::shared_ptr<const Mdp>;

// It starts at the top left. Symbols: . dirt, g grass, m mud, L lava, v gravel, T the target and
// goal, # a wall, k dirt that is kept out of. Only those on the map are named.
GridSpec DrawnSpec(const std::vector<absl::string_view>& rows, int horizon = 0);
SharedMdp Drawn(const std::vector<absl::string_view>& rows, int horizon = 0,
                Grid::Options options = {});
SharedMdp Build(const GridSpec& spec);

struct RandomShape {
  int states = 5;
  int actions = 3;
  int outcomes = 2;
  int features = 2;
  int horizon = 4;
  bool by_action = true;  // Whether the last feature depends on the action.
  double shift = 0;       // Added to every feature.
};

SharedMdp RandomTabular(int seed, const RandomShape& shape);
SharedMdp RandomGrid(int seed, int width, int height, int horizon, Grid::Options options);
// Small worlds of every kind that has a kernel of its own.
std::vector<SharedMdp> Assorted(int seed, int horizon);

Matrix RandomNormal(Random& random, int rows, int columns);
Vector StepFeatures(const Mdp& mdp, int state, int action);

// The feature totals of every sequence of actions from the first start of a deterministic world.
Matrix EnumerateTrajectories(const Mdp& mdp);

// Expected feature totals, by dense forward recursion.
Vector ExpectedTotals(const Mdp& mdp, const Policy& policy);

struct SoftAgent {
  double log_partition = 0;
  Vector totals;
};

// The maximum-entropy agent, by the equations as they are written.
SoftAgent TextbookSoftAgent(const Mdp& mdp, const Vector& weights);

// Runs `body` once for each instruction set that this processor has.
void ForEachSimdTarget(const std::function<void()>& body);

std::shared_ptr<const Observation> Observed(const SharedMdp& world, const Proxy& proxy);
std::shared_ptr<const Observation> Observed(const GridSpec& spec, const Proxy& proxy);
absl::StatusOr<Inference> InferFrom(const Observations& observations,
                                    const InferenceOptions& options, const Context& context = {},
                                    const ProgressCallback& progress = nullptr);
std::shared_ptr<const Belief> Learn(const Observations& observations,
                                    const InferenceOptions& options = {},
                                    const Limits& limits = {});
std::shared_ptr<const Belief> Import(const Observations& observations,
                                     const std::vector<std::string>& names, const Matrix& samples,
                                     const InferenceOptions& options = {},
                                     const Limits& limits = {});
RewardModel ModelOf(std::shared_ptr<const Belief> belief, const Risk& risk = {});

}  // namespace ird::test
