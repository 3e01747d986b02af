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

  // The rewards of `kinds`, sample by kind, measured from the best training state's.
  Matrix Rewards(const std::vector<int>& kinds) const;

  const FeatureTable* features;
  std::shared_ptr<const Belief> belief;
  Matrix weights;       // An even subset of the samples.
  Vector best_rewards;  // The best training state's reward under each of those.
  // A resampling in which the few samples that keep a kind unfamiliar weigh as much as all the
  // rest. A question that would confirm an answer then scores well, though its pick is nearly
  // certain.
  Matrix contested_weights;

  // A sample of the world's kinds, split by whether they are familiar.
  std::vector<int> familiar;
  std::vector<int> unfamiliar;
  std::vector<std::string> unfamiliar_features;  // In order of name.
};

}  // namespace ird
