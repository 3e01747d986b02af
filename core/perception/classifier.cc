#include "core/perception/classifier.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace ird {

Classifier::Classifier(const ClassRules& rules, std::vector<std::string> classes)
    : rules_(rules), classes_(std::move(classes)), kept_(classes_.size()) {
  for (int i = 0; i < std::ssize(classes_); ++i) {
    if (!rules.priced.contains(classes_[i])) unpriced_.push_back(i);
  }
}

const Classifier::Verdict& Classifier::Classify(absl::Span<const float> probabilities) {
  std::ranges::transform(probabilities, kept_.begin(),
                         [](float value) { return value < 0 ? 0 : value; });
  const float total = std::accumulate(kept_.begin(), kept_.end(), 0.0F);
  if (std::isnan(total)) return not_seen_;
  percents_.assign(classes_.size(), 0);
  if (total < static_cast<float>(rules_.classified_share)) return Intern();

  const auto most_dropped = static_cast<float>(rules_.unpriced_share);
  float dropped = 0;
  for (const int i : unpriced_) dropped += kept_[i];
  if (dropped >= most_dropped) std::ranges::sort(unpriced_, {}, [&](int i) { return kept_[i]; });
  dropped = 0;
  for (const int i : unpriced_) {
    if (dropped + kept_[i] < most_dropped) {
      dropped += std::exchange(kept_[i], 0);
    } else if (kept_[i] > 0) {
      percents_[i] = 1;  // However faint, rounding must not hide it.
    }
  }
  const float scale = 100 / std::max(total - dropped, 1e-6F);
  for (size_t i = 0; i < kept_.size(); ++i) {
    percents_[i] =
        std::max(percents_[i], static_cast<char>(std::min(std::lrint(kept_[i] * scale), 100L)));
  }
  return Intern();
}

const Classifier::Verdict& Classifier::Classify(int label) {
  percents_.assign(classes_.size(), 0);
  percents_[label] = 100;
  return Intern();
}

const Classifier::Verdict& Classifier::Intern() {
  const auto [entry, added] = known_.try_emplace(percents_);
  Verdict& verdict = entry->second;
  if (!added) return verdict;
  Ground ground{.is_terrain = true};
  const double total = std::accumulate(percents_.begin(), percents_.end(), 0.0);
  for (size_t i = 0; i < classes_.size(); ++i) {
    if (percents_[i] > 0) ground.features[classes_[i]] = percents_[i] / total;
  }
  if (ground.features.empty()) ground.features[kUnclassified] = 1;
  verdict.unclassified = ground.features.contains(kUnclassified);
  if (verdict.unclassified && !rules_.fenced) return verdict;
  verdict.unpriced = std::ranges::any_of(
      ground.features, [&](const auto& one) { return !rules_.priced.contains(one.first); });
  verdict.ground = std::make_shared<const Ground>(std::move(ground));
  return verdict;
}

}  // namespace ird
