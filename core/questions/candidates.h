// The rewards from which a question's choices are taken.
#pragma once

#include "core/compute/matrix.h"
#include "core/compute/random.h"
#include "core/mdp/mdp.h"
#include "core/planning/belief.h"

namespace ird {

// Candidate by feature, in the agent's units and round numbers in the designer's.
//
// Posterior samples would make poor candidates: nearly all of them either camp on new terrain or
// shun it. These keep what is known, and set the reward of the least known kinds of state to levels
// round the familiar ones. On a site, each is a price list under which every cell costs something.
Matrix DrawCandidates(const Mdp& mdp, const Belief& belief, Random& random);

}  // namespace ird
