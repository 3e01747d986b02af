// Lavaland, from "Inverse Reward Design": seeded maps, and the reward that a designer who has never
// seen lava writes for them.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "experiments/trials.h"
#include "ird/v1/mdp.pb.h"
#include "ird/v1/reward.pb.h"

namespace ird::cli {

enum class Condition { kSideEffects, kRewardHacking, kRawObservations, kClassifier };

enum Ground { kDirt, kGrass, kTarget, kLava };

// The first two conditions draw their proxies at random, so the target may not be worth reaching.
inline bool HasRandomProxy(Condition condition) { return condition <= Condition::kRewardHacking; }

// Where an action leads on a square grid with no walls.
int MoveInSquare(int side, int state, int action);

struct LavalandMap {
  v1::Mdp mdp;                 // As the robot senses it.
  std::vector<Ground> ground;  // By state, as it is.
  v1::Reward proxy;            // The designer's reward, as it applies to this map.
};

// One designer in one condition.
class Lavaland {
 public:
  Lavaland(Condition condition, int side, const Engine& engine);

  // Start and target are far apart, with a way between them that has no lava.
  LavalandMap DrawMap(bool with_lava);

  double TrueReward(Ground ground) const { return true_rewards_[ground]; }

 private:
  static constexpr int kObservations = 50;
  using Observation = std::array<double, kObservations>;

  void DrawProxy();
  void FitProxy();
  Observation Observe(Ground ground);
  std::vector<bool> DrawPatches(double share);
  void Sense(LavalandMap& map);
  void SenseLatent(LavalandMap& map);

  Condition condition_;
  int side_;
  Engine engine_;
  std::normal_distribution<double> normal_;
  std::array<double, 4> true_rewards_ = {0.1, -0.2, 1, -10};
  v1::Weights weights_;
  std::array<Observation, 4> means_;         // Of what each ground looks like.
  std::array<Observation, 3> fitted_means_;  // As the designer's classifier has learnt them.
};

}  // namespace ird::cli
