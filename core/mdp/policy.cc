#include "core/mdp/policy.h"

#include <algorithm>
#include <cstring>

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
    : steps_(steps),
      states_(states),
      width_(actions > 256 ? 2 : 1),
      step_bytes_(Pad(states) * width_),
      bytes_(std::make_unique_for_overwrite<uint8_t[]>(steps * step_bytes_)) {
  AdviseHugePages(bytes_.get(), steps * step_bytes_);
}

int DeterministicPolicy::RepeatsUntil() const {
  int step = first_row_;
  // The last block may have padding that was never written.
  const size_t whole = step_bytes_ - kBlock * width_;
  const auto repeats = [&] {
    for (int state = static_cast<int>(whole) / width_; state < states_; ++state) {
      if (action(step, state) != action(step + 1, state)) return false;
    }
    return std::memcmp(row(step), row(step + 1), whole) == 0;
  };
  while (step + 1 < steps_ && repeats()) ++step;
  return step;
}

void DeterministicPolicy::SetAll(int step, size_t first, absl::Span<const double> actions) {
  size_t done = 0;
  for (uint8_t* block = row(step) + first; width_ == 1 && done + kBlock <= actions.size();
       block += kBlock) {
    for (size_t high = 0; high < 8; ++high) {
#pragma GCC unroll 8
      for (size_t low = 0; low < 8; ++low)
        block[8 * low + high] = static_cast<uint8_t>(actions[done++]);
    }
  }
  for (; done < actions.size(); ++done) Set(step, first + done, static_cast<int>(actions[done]));
}

void DeterministicPolicy::Probabilities(int step, int state, absl::Span<double> out) const {
  std::ranges::fill(out, 0.0);
  out[action(step, state)] = 1;
}

}  // namespace ird
