// Tabular Q-learners that aim at a target: the one proposed in "A Variance Indifferent Maximizer
// Alternative", and the ordinary one that it is compared with.
#pragma once

#include <cstdint>

#include "absl/status/statusor.h"
#include "core/compute/context.h"
#include "core/mdp/mdp.h"
#include "core/mdp/occupancy.h"
#include "core/target/quantity.h"

namespace ird {

inline constexpr int64_t kMaxLearningSteps = 100'000'000;  // Episodes times the horizon.
inline constexpr int64_t kMaxQValues = 1 << 24;

struct Learning {
  enum class Method {
    // Learns the expected total. Picks, and bootstraps from, the action whose expected total is
    // nearest the target.
    kIndifferent,
    kOrdinary,  // Maximises the expectation of -|total - target|.
  };

  Method method = Method::kIndifferent;
  int episode_count = 10'000;
  double learning_rate = 0.1;
  double exploration = 0.2;
  int64_t seed = 0;

  // Refusals name fields as the API's Learning message does.
  absl::Status Check(const Mdp& mdp) const;
};

struct Outcomes {
  Occupancy occupancy;   // Has `total_stddev` set, and its final states in order.
  bool sampled = false;  // Whether the outcomes were so many that they were sampled.
};

// Learns from simulated episodes, then returns the outcomes of acting greedily, with ties broken
// uniformly at random. `learning` must have passed its Check.
absl::StatusOr<Outcomes> Learn(const Mdp& mdp, const Quantity& quantity, double target,
                               const Learning& learning, const Context& context);

}  // namespace ird
