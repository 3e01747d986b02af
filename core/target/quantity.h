// What a target counts, and the actions by which it may be met.
#pragma once

#include "core/mdp/mdp.h"

namespace ird {

struct Quantity {
  RewardTable reward;
  RewardTable barred;  // As Touches::BarredActions gives them.

  bool IsBarred(int state, int action) const {
    return !barred.values.empty() && barred.at(state, action) != 0;
  }
  // `factor` times the reward, with kBarredReward for the actions that are ruled out.
  RewardTable Scaled(double factor) const;
};

}  // namespace ird
