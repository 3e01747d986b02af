// The rewards worth trying for a kind of state, on the scale of those that the robot knows.
#pragma once

#include <vector>

#include "core/compute/matrix.h"
#include "core/mdp/features.h"
#include "core/planning/belief.h"

namespace ird {

// Rewards are measured from the best training state's.
struct Levels {
  std::vector<double> tried;
  double rest = 0;  // A cautious one, for while other kinds are asked about.
};

class Ladder {
 public:
  // `familiar` are kinds of `features`.
  Ladder(const FeatureTable& features, const Belief& belief, std::vector<int> familiar);

  double typical_cost() const { return typical_cost_; }

  // For a kind whose reward has these samples.
  Levels LevelsFor(const Vector& samples) const;

  // To numbers that are round in the designer's units, at about a hundredth of the typical cost.
  Vector Round(Vector weights) const;

 private:
  double typical_cost_ =
      1;  // Rationality makes it about that, which serves if nothing is familiar.
  double rationality_;
  Vector magnitudes_;
};

}  // namespace ird
