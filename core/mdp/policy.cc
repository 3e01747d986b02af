#include "core/mdp/policy.h"

#include <algorithm>

#include "core/compute/huge_pages.h"

namespace ird {

void Policy::ProbabilitiesOfAll(int step, absl::Span<const int32_t> states,
                                absl::Span<double> out) const {
  for (size_t i = 0; i < states.size(); ++i) {
    const size_t actions = out.size() / states.size();
    Probabilities(step, states[i], out.subspan(i * actions, actions));
  }
}

DeterministicPolicy::DeterministicPolicy(int steps, int states, int actions)
    : width_(actions > 256 ? 2 : 1),
      step_bytes_(Pad(states) * width_),
      bytes_(std::make_unique_for_overwrite<uint8_t[]>(steps * step_bytes_)) {
  AdviseHugePages(bytes_.get(), steps * step_bytes_);
}

void DeterministicPolicy::Probabilities(int step, int state, absl::Span<double> out) const {
  std::ranges::fill(out, 0.0);
  out[action(step, state)] = 1;
}

}  // namespace ird
