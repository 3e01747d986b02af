// A shared cost map with one robot's private changes laid over it.
#pragma once

#include <bitset>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/node_hash_map.h"
#include "absl/status/statusor.h"
#include "core/compute/context.h"
#include "core/mdp/changes.h"
#include "core/routing/cost_map.h"

namespace ird {

// Its memory, and the time that a change takes, grow with the changes and not with the map.
class SensedMap {
 public:
  // The cells that a move touches: the one where it ends, then any whose corner it passes.
  struct Contact {
    std::array<int32_t, 3> states{};
    int count = 0;      // 0 for a move that leaves the map.
    uint8_t marks = 0;  // Of any of them.
    int fenced = 0;     // How many have a fence mark.
  };

  explicit SensedMap(const CostMap& base) : base_(base), least_rate_(base.rates().least_rate()) {}

  // Returns whether routes may now differ. After an error, the map is not to be used again.
  absl::StatusOr<bool> Apply(const CellChanges& changes, const Context& context);

  const CostMap& base() const { return base_; }
  const Grid& grid() const { return base_.grid(); }
  bool changed() const { return !patches_.empty(); }
  int64_t bytes() const;

  Square square(int state) const {
    const Patch* patch = Find(state);
    return patch != nullptr ? patch->square : base_.square(state);
  }
  double rate(int state) const {
    const Patch* patch = Find(state);
    return patch != nullptr ? patch->rate : base_.rates().rate(state);
  }
  bool has_fence() const { return base_.rates().has_fence() || sensed_fence_; }
  double least_rate() const { return least_rate_; }
  // The most by which the changes can have made any route cheaper than on the shared map.
  double savings() const { return savings_; }

  // Calls visit(state) for each state that differs from the shared map, or whose moves do.
  template <typename Visit>
  void ForEachPatched(const Visit& visit) const {
    for (const auto& [state, patch] : patches_) visit(state);
  }

  Contact Touch(int state, int move) const;
  // The nearest cell with `mark` of those that a robot at `state` may overlap, or -1.
  int Nearest(int state, Mark mark) const;
  // Why an unfamiliar state is so. The result lasts as long as the map does not change.
  const Reason& Why(int state) const;

 private:
  static constexpr int kFilterMask = 0xffff;

  struct Patch {
    Square square;
    double rate = 0;
    std::shared_ptr<const Reason> reason;  // Set where what was sensed is unfamiliar.
  };

  // From `low` to `high`, both included.
  struct Box {
    Cell low;
    Cell high;
  };

  const Patch* Find(int state) const {
    if (!maybe_patched_[state & kFilterMask]) return nullptr;
    const auto found = patches_.find(state);
    return found != patches_.end() ? &found->second : nullptr;
  }
  Patch Current(int state) const;
  void Store(int state, Patch patch);
  Patch Judge(int state, bool blocked, const Patch* sensed) const;
  void NoteEffectOnBounds(int state, const Patch& patch);
  Box Grow(const Box& box, int margin) const;
  void Remark(const Box& changed);

  const CostMap& base_;
  absl::flat_hash_map<int32_t, Patch> patches_;
  std::bitset<kFilterMask + 1> maybe_patched_;  // By a state's low bits; spares most a look-up.
  mutable absl::node_hash_map<int32_t, Reason> reasons_;  // By kind, as they are asked for.
  bool sensed_fence_ = false;
  double least_rate_;
  double savings_ = 0;
};

}  // namespace ird
