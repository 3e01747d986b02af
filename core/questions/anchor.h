// Where every state has exactly one terrain, adding a constant to all terrains' weights changes no
// behaviour, and a posterior's samples wander that way. People need that constant fixed.
#pragma once

#include "core/compute/matrix.h"
#include "core/mdp/features.h"
#include "core/planning/belief.h"

namespace ird {

// The belief's samples, each shifted so that the best training state's reward is `best_reward`.
// They are left as they are where no weights give all of `features` one reward.
Matrix AnchoredWeights(const Belief& belief, const FeatureTable& features, double best_reward);

// The samples by which a total is counted: in the first written proxy's units, with the best
// training state's reward as it was written. Samples that a caller supplied stay as they are.
Matrix CountingWeights(const Belief& belief, const FeatureTable& features);

// The written proxies' weights for those of `names` that their training states had, measured from
// the best of those states and in the first one's units.
NamedValues WrittenPrices(const Posterior& posterior, const std::vector<std::string>& names);

}  // namespace ird
