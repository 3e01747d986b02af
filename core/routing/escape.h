// The shortest way out for a robot that stands where it should not: in a keep-out zone, on
// unfamiliar ground, or nearer to any of them or to a wall than its radius.
#pragma once

#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "core/compute/context.h"
#include "core/routing/search.h"

namespace ird {

// Length alone chooses the way, so that no reward, and no goal on the far side, keeps the robot
// inside for longer. On the way it comes no nearer to a wall and meets no other hazard.
class Escape {
 public:
  // Finds the nearest cells that have none of the marks in `shunned`. If `start` is such a cell, it
  // is the only exit.
  static absl::StatusOr<Escape> Find(const SensedMap& map, int start, uint8_t shunned,
                                     const Context& context);

  // All the equally near exits, each with the cost of reaching it. Empty if the robot is shut in.
  const std::vector<Search::Start>& exits() const { return exits_; }
  // From the start up to `exit`, which is left out.
  std::vector<int32_t> WayTo(int exit) const;

 private:
  struct Label {
    double length = 0;
    double cost = 0;
    int32_t previous = -1;
  };

  absl::flat_hash_map<int32_t, Label> labels_;
  std::vector<Search::Start> exits_;
};

}  // namespace ird
