// What to do in each state at each step of an episode.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>

#include "absl/types/span.h"

namespace ird {

// Immutable. Defined for every step of the horizon and every state, reachable or not.
class Policy {
 public:
  virtual ~Policy() = default;

  // Fills in a probability per action.
  virtual void Probabilities(int step, int state, absl::Span<double> out) const = 0;
  // The same for each of `states` in turn, which some policies can do faster.
  virtual void ProbabilitiesOfAll(int step, absl::Span<const int32_t> states,
                                  absl::Span<double> out) const;
};

// One action per step and state, in a byte where the actions allow it. States go in blocks of eight
// by eight, each stored transposed, so that a kernel packs eight vectors of actions into one with
// shifts alone.
class DeterministicPolicy final : public Policy {
 public:
  static constexpr size_t kBlock = 64;
  static constexpr size_t Pad(size_t states) { return (states + kBlock - 1) / kBlock * kBlock; }

  DeterministicPolicy(int steps, int states, int actions);

  int action(int step, int state) const {
    const uint8_t* entry = row(step) + Offset(state);
    return width_ == 1 ? entry[0] : entry[0] | entry[1] << 8;
  }
  void Probabilities(int step, int state, absl::Span<double> out) const override;

  void Set(int step, int state, int action) {
    uint8_t* entry = row(step) + Offset(state);
    entry[0] = static_cast<uint8_t>(action);
    if (width_ == 2) entry[1] = static_cast<uint8_t>(action >> 8);
  }
  // Sets the actions of consecutive states from `first`, which must start a block.
  void SetAll(int step, size_t first, absl::Span<const double> actions);
  // Makes every earlier step take the actions of `step`, without copying them.
  void RepeatBefore(int step) { first_row_ = step; }
  // The last step t such that steps 0 to t are known to take the same actions.
  int RepeatsUntil() const;

  // For kernels: a step's blocks.
  uint8_t* row(int step) { return bytes_.get() + step * step_bytes_; }
  const uint8_t* row(int step) const {
    return bytes_.get() + std::max(step, first_row_) * step_bytes_;
  }

 private:
  size_t Offset(size_t state) const {
    return (state / kBlock * kBlock + state % 8 * 8 + state / 8 % 8) * width_;
  }

  int steps_;
  int states_;
  int width_;
  int first_row_ = 0;
  size_t step_bytes_;
  std::unique_ptr<uint8_t[]> bytes_;
};

}  // namespace ird
