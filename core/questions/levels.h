// The rewards worth trying for a kind of state, on the scale of those that the robot knows.
#pragma once

#include <vector>

#include "core/questions/knowledge.h"

namespace ird {

// Rewards are measured from the best training state's.
struct Levels {
  std::vector<double> tried;
  double rest = 0;  // A cautious level, used while other kinds are asked about.
};

class RewardScale {
 public:
  explicit RewardScale(const Knowledge& knowledge);

  double typical_cost() const { return typical_cost_; }

  // The levels for a kind whose reward has these samples.
  Levels LevelsFor(const Vector& samples) const;

  // Rounds weights to decimals in the designer's units, within a hundredth of the typical cost.
  Vector Round(Vector weights) const;

 private:
  double typical_cost_ = 1;
  Vector magnitudes_;
};

}  // namespace ird
