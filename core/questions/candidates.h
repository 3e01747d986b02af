// The rewards from which a question's choices are taken.
//
// Posterior samples would make poor candidates: nearly all of them either camp on new terrain or
// shun it. These keep what is known, and set the reward of what is not to levels round the familiar
// ones.
#pragma once

#include <string>
#include <vector>

#include "core/compute/matrix.h"
#include "core/compute/random.h"
#include "core/questions/knowledge.h"

namespace ird {

struct Candidates {
  Matrix weights;  // Candidate by feature: round numbers in the designer's units.
  // The features that an answer names. On a site, cells with others are no part of its evidence.
  std::vector<std::string> named;
};

// For a world with episodes, where a path shows all that an answer is evidence about. They vary
// the least known kinds of state together.
Candidates DrawCandidates(const Knowledge& knowledge, Random& random);

// For a site, where one route is shown but an answer is evidence about trips from everywhere. Each
// set varies one feature and names no other unfamiliar one, so an answer can say nothing of those.
std::vector<Candidates> PriceCandidates(const Knowledge& knowledge);

}  // namespace ird
