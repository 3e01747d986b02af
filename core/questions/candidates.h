// The rewards from which a question's choices are taken.
//
// Posterior samples would make poor candidates: under nearly all of them the robot either stays on
// new terrain or avoids it altogether. Candidates instead keep the known rewards, and set the
// unknown ones to levels near the familiar rewards.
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

// For a world with episodes, where the path shown is all that an answer is evidence about. The
// candidates vary the least known kinds of state together.
Candidates DrawCandidates(const Knowledge& knowledge, Random& random);

// For a site, where one route is shown but an answer is evidence about all trips. Each set varies
// one feature, and names no unfamiliar feature beyond those of the ground that it is priced on, so
// an answer says nothing about the rest.
std::vector<Candidates> PriceCandidates(const Knowledge& knowledge);

}  // namespace ird
