// What a posterior knows of one world's features, as questions about that world need it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/risk/reward_model.h"

namespace ird {

// Columns are the world's features, in the designer's units.
struct Knowledge {
  static absl::StatusOr<Knowledge> Of(const FeatureTable& features,
                                      std::shared_ptr<const Belief> belief, const Context& context);

  // Sample by kind, measured from the best training state's.
  Matrix Rewards(const std::vector<int>& kinds) const;

  const FeatureTable* features;
  std::shared_ptr<const Belief> belief;
  Matrix weights;  // Some of the samples.
  Vector best_rewards;
  // More of them, or some twice, so that the few which keep a kind unfamiliar count as much as the
  // rest. Confirming an answer is then worth a question, though the pick is all but foreseen.
  Matrix contested_weights;

  // Kinds that stand for the whole world.
  std::vector<int> familiar;
  std::vector<int> unfamiliar;
  std::vector<std::string> unfamiliar_features;  // In order of name.
};

}  // namespace ird
