// One step of planning on a grid, backward or forward, with neighbouring cells in SIMD lanes.
#pragma once

#include <cstdint>
#include <vector>

#include "core/compute/matrix.h"
#include "core/mdp/mdp.h"
#include "core/mdp/policy.h"

namespace ird {

// A number per state, with zeros either side so that any cell's neighbours can be read.
class Field {
 public:
  explicit Field(const Mdp& mdp)
      : margin_(mdp.grid() != nullptr ? PadToLanes(mdp.grid()->width() + 1) : 0),
        values_(Vector::Zero(DeterministicPolicy::Pad(mdp.state_count()) + 2 * margin_)) {}

  double* data() { return values_.data() + margin_; }
  const double* data() const { return values_.data() + margin_; }
  double& operator[](size_t state) { return data()[state]; }
  double operator[](size_t state) const { return data()[state]; }

 private:
  size_t margin_;
  Vector values_;
};

// An array "by plane" holds PlaneSize() numbers for each action in turn. Ranges of cells must start
// and end on the block boundaries of a DeterministicPolicy, and `actions` is one row of that
// policy.
class GridStencil {
 public:
  explicit GridStencil(const Grid& grid);

  size_t size() const { return open_moves_.size(); }
  // Never a multiple of a page, or the planes would evict each other from the cache.
  static size_t PlaneSize(size_t states) { return DeterministicPolicy::Pad(states) + 3 * kLanes; }

  // The Bellman backup. `rewards` are per unit of length: one plane, or if `by_action` one each.
  struct Backup {
    const double* rewards;
    bool by_action;
    double discount;
    const double* later;
    double* values;
    uint8_t* actions;
  };
  void BackUp(const Backup& arrays, size_t begin, size_t end) const;

  // The forward step. Moves `mass` into `next_mass`, leaving zeros, and adds it to `visits`, which
  // is by plane. Most of a large map holds almost no mass, so a stretch of cells that are all below
  // `negligible` is zeroed and skipped.
  struct Advection {
    const uint8_t* actions;
    double* mass;
    double* next_mass;
    double* visits;
    double negligible;
  };
  using Range = std::pair<size_t, size_t>;
  // `cells` is the range that may have mass before the step. Returns that range after the step.
  Range Advect(const Advection& arrays, Range cells) const;

  const Grid& grid() const { return grid_; }
  const uint8_t* open_moves() const { return open_moves_.data(); }

 private:
  const Grid& grid_;
  std::vector<uint8_t> open_moves_;  // Padded.
};

}  // namespace ird
