#include "core/planning/policy.h"

#include <sys/mman.h>

#include <algorithm>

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
  // Faulting in small pages takes longer than computing what goes in them.
  constexpr size_t kHugePage = 2 << 20;
  void* first = bytes_.get();
  size_t size = steps * step_bytes_;
  if (std::align(kHugePage, kHugePage, first, size) != nullptr) {
    madvise(first, size - size % kHugePage, MADV_HUGEPAGE);
  }
}

void DeterministicPolicy::Probabilities(int step, int state, absl::Span<double> out) const {
  std::ranges::fill(out, 0.0);
  out[action(step, state)] = 1;
}

}  // namespace ird
