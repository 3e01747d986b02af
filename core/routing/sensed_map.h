// A shared cost map with one robot's private changes laid over it.
#pragma once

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

// Memory, and the time that a change takes, grow with the changes and not with the map. Copies
// share nearly all of their memory.
class SensedMap {
 public:
  // The cells that a move touches: the one where it ends, then any whose corner it passes.
  struct Contact {
    std::array<int32_t, 3> states{};
    int count = 0;      // 0 for a move that leaves the map.
    uint8_t marks = 0;  // The union of their marks.
    int fenced = 0;     // How many have a fence mark.
  };

  explicit SensedMap(const CostMap& base);

  // Returns whether routes may now differ. After an error, the map is not to be used again.
  absl::StatusOr<bool> Apply(const CellChanges& changes, const Context& context);

  const CostMap& base() const { return *base_; }
  const Grid& grid() const { return base_->grid(); }
  bool changed() const {
    return squares_.changed() || rates_.changed() || !sensed_reasons_.empty();
  }

  Square square(int state) const {
    return squares_.changed() ? square(grid().CellOf(state)) : base_->square(state);
  }
  Square square(Cell cell) const { return squares_.at(cell.x, cell.y); }
  double rate(int state) const {
    if (!rates_.changed()) return base_->rates().rate(state);
    const Cell cell = grid().CellOf(state);
    const double* sensed = rates_.Find(cell.x, cell.y);
    return sensed != nullptr && *sensed > 0 ? *sensed : base_->rates().rate(state);
  }
  // The rest of these are as in CostMap.
  double weight(int state) const {
    if (!base_->steering()) return rate(state);
    const Cell cell = grid().CellOf(state);
    return weights_.at(cell.x, cell.y);
  }
  double least_weight() const { return least_weight_; }
  const Overlay<float>& weights() const { return weights_; }
  // Valid only up to Steering::reach().
  const Overlay<float>& clearances() const { return clearances_; }
  const Overlay<Block, 2>& blocks() const { return blocks_; }

  bool has_rate_changes() const { return rates_.changed(); }
  bool has_fence() const { return base_->rates().has_fence() || !sensed_reasons_.empty(); }
  // Increases whenever more ground is found to be unfamiliar.
  int fence_version() const { return fence_version_; }
  // The most by which the changes can have made any exact route cheaper than on the shared map.
  double savings() const { return savings_; }

  // Calls visit(state) for each state that differs from the shared map, or whose moves do.
  template <typename Visit>
  void ForEachChangedState(const Visit& visit) const {
    const auto visit_cell = [&](int x, int y) { visit(grid().StateOf({x, y})); };
    squares_.ForEachChanged(visit_cell);
    rates_.ForEachChanged(visit_cell);
  }

  Contact Touch(int state, int move) const;
  // The nearest cell with `mark` of those that a robot at `state` may overlap, or -1.
  int Nearest(int state, Mark mark) const;
  // Why `state` is unfamiliar. The result is valid until the map changes.
  const Reason& Why(int state) const;

 private:
  // What a cell is now found to be.
  struct Finding {
    Cell cell;
    uint8_t marks = 0;  // Only kOwnMarks.
    double rate = 0;    // 0 if it is as mapped.
  };

  // Applies `findings`, which lie in `box`. Those that change a mark lie in `marked`.
  void Update(const Box& box, absl::Span<const Finding> findings, const std::optional<Box>& marked);
  Box UpdateClearances(const Box& marked);  // Returns where they may have changed.
  void UpdateWeights(const Box& affected);
  Plane<double> ReadRates(const Box& box) const;

  const CostMap* base_;
  Overlay<Square> squares_;
  Overlay<double> rates_;  // 0 where it is as mapped.
  Overlay<float> clearances_;
  Overlay<float> weights_;
  Overlay<Block, 2> blocks_;
  absl::flat_hash_map<int32_t, std::shared_ptr<const Reason>> sensed_reasons_;  // By state.
  mutable absl::node_hash_map<int32_t, Reason> reasons_;  // By kind, as they are asked for.
  int fence_version_ = 0;
  double least_weight_;
  double savings_ = 0;
};

}  // namespace ird
