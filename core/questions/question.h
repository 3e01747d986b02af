// Chooses the list of rewards to put before the designer so as to learn most about one world, after
// Mindermann, Shah, Gleave and Hadfield-Menell, "Active Inverse Reward Design" (2018).
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/compute/context.h"
#include "core/mdp/world.h"
#include "core/risk/belief.h"

namespace ird {

inline constexpr int kMaxChoices = 8;

// Refusals name fields as the API's SuggestQuestionRequest does.
struct QuestionOptions {
  int choice_count = 4;
  int64_t seed = 0;
  bool random = false;  // Draw the choices from the candidates at random.

  absl::Status Check() const;
};

// Columns are in the order of the world's features.
struct Question {
  Matrix choices;                  // Choice by feature, for an agent of rationality 1.
  std::vector<std::string> named;  // The answer must give the weights of these features alone.
  Matrix totals;                   // The agents' expected feature totals.
  Vector pick_probabilities;
  double bits = 0;  // The information that the pick is expected to give.
  bool worth_asking = false;
  double scale = 1;  // The choices divided by this are in the first written proxy's units.
  std::vector<std::string> unfamiliar_features;
};

// `world` is a site, or has episodes.
absl::StatusOr<Question> SuggestQuestion(const World& world, std::shared_ptr<const Belief> belief,
                                         const QuestionOptions& options, const Context& context);

}  // namespace ird
