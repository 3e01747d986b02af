// The world of "A Variance Indifferent Maximizer Alternative": 100 paperclips, two humans and three
// steps. In each the agent acts, and then every human makes or destroys one clip.
#pragma once

#include <vector>

#include "ird/v1/mdp.pb.h"

namespace ird::cli {

struct PaperclipWorld {
  enum Action { kMakeClip, kRemoveHuman, kAddHuman, kDoNothing };
  static constexpr int kHumans = 2;

  // `make_chance` is how often a human makes a clip rather than destroy one.
  explicit PaperclipWorld(double make_chance);

  // The feature `clips` totals to the final count, and `interference` to the humans added or
  // removed.
  v1::Mdp mdp;
  std::vector<int> humans;  // By state.
  std::vector<int> clips;
};

}  // namespace ird::cli
