// Turns the class probabilities of a cell into the ground that planners are told of.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/types/span.h"
#include "core/mdp/changes.h"

namespace ird {

// The only feature of a cell whose class probabilities sum to too little. The designer may price it
// like any other feature.
inline constexpr char kUnclassified[] = "unclassified";

struct ClassRules {
  absl::flat_hash_set<std::string> priced;
  // False under a literal reward, which has no fence. Unclassified cells then count as not seen.
  bool fenced = true;
  // A classifier gives every class a little probability. Unpriced classes are dropped, the least
  // likely first, as long as the total dropped stays below this.
  double unpriced_share = 0.2;
  // A cell whose probabilities sum to less than this is unclassified.
  double classified_share = 0.5;
};

// Classifies cells against one list of classes. Shares are rounded to hundredths, so that most
// cells share one of a few Ground objects, each of which is assessed once.
class Classifier {
 public:
  struct Verdict {
    std::shared_ptr<const Ground> ground;  // Null if nothing was seen.
    bool unclassified = false;
    bool unpriced = false;  // It is unclassified, or has a class with no price.
  };

  Classifier(const ClassRules& rules, std::vector<std::string> classes);

  // The result lasts until the next call.
  const Verdict& Classify(absl::Span<const float> probabilities);
  const Verdict& Classify(int label);

 private:
  const Verdict& Intern();

  const ClassRules& rules_;
  const std::vector<std::string> classes_;
  std::vector<int> unpriced_;  // Indices into `classes_`.
  std::vector<float> kept_;
  std::string percents_;  // By class.
  absl::flat_hash_map<std::string, Verdict> known_;
  const Verdict not_seen_;
};

}  // namespace ird
