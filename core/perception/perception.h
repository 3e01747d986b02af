// What one robot has sensed that differs from its map, by cell, and until when it holds.
#pragma once

#include <array>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "core/mdp/changes.h"
#include "core/perception/classifier.h"
#include "core/perception/patch.h"

namespace ird {

inline constexpr double kForever = std::numeric_limits<double>::infinity();

struct PerceptionOptions {
  ClassRules classes;
  double obstacle_lifetime = kForever;  // In seconds.
  int occupied_threshold = 65;          // As in ROS's map_server.
};

// Memory is bounded by the size of the map, however many reports come. A refused report changes
// nothing, and the refusal names fields as the API's CellChange or Patch does.
class Perception {
 public:
  // The side of a block of cells. Blocks are the unit of saving and restoring.
  static constexpr int kSide = 8;

  struct Memory {
    std::shared_ptr<const Ground> ground;
    double ground_until = kForever;
    double blocked_until = -kForever;

    bool blocked() const { return blocked_until > -kForever; }
    bool empty() const { return ground == nullptr && !blocked(); }
  };
  using Cells = std::array<Memory, kSide * kSide>;  // In the order of the block's window.

  // `site` must outlive this object.
  Perception(const Site& site, PerceptionOptions options)
      : site_(site), options_(std::move(options)) {}

  // Forgets what has expired. Later reports are taken to be made at `now`, in seconds.
  void AdvanceTo(double now);
  // Without a `lifetime`, obstacles last for the options' `obstacle_lifetime`, and ground lasts
  // until the cell is seen again.
  absl::Status Report(int state, const CellChange& change, std::optional<double> lifetime);
  absl::Status Report(const Patch& patch, std::optional<double> lifetime, const Context& context);
  void Clear();

  // The cells that have changed, and the blocks that need saving, since the last call of each.
  CellChanges TakeChanges() { return std::exchange(changes_, {}); }
  absl::flat_hash_set<int32_t> TakeUnsaved() { return std::exchange(unsaved_, {}); }

  std::vector<int32_t> blocks() const;
  Window WindowOf(int block) const;
  const Cells* CellsOf(int block) const;  // Null if nothing is remembered there.
  // Restores a saved block, which may have been saved on another map or under other class rules.
  absl::Status Restore(int block, const Window& window, Cells cells, const Context& context);

 private:
  struct Block {
    Cells cells;
    int count = 0;  // How many cells are not empty.
    double next_expiry = kForever;
  };

  int blocks_across() const { return (site_.grid.width() + kSide - 1) / kSide; }
  std::pair<int, int> Locate(int state) const;  // Its block, and its place there.
  int StateAt(int block, int place) const;
  const Memory& Get(int state) const;
  void Set(int state, Memory memory);
  bool HidesZone(int state, const Ground& ground) const;
  absl::Status MakeRoomFor(const Window& window, const Context& context) const;
  double Expiry(double lifetime) const;
  absl::Status AdmitNames(const std::vector<std::string>& names, absl::string_view field);
  // The most by which any class differs from the map's.
  double Departure(int state, const Ground& ground) const;
  void ReportObstacles(const Patch& patch, double until);
  void ReportGround(const Patch& patch, std::optional<double> lifetime);

  const Site& site_;
  const PerceptionOptions options_;
  double now_ = 0;
  double next_expiry_ = kForever;
  absl::flat_hash_map<int32_t, std::unique_ptr<Block>> blocks_;
  absl::flat_hash_set<std::string> new_names_;  // Sensed, and not on the map.
  CellChanges changes_;
  absl::flat_hash_set<int32_t> unsaved_;
};

}  // namespace ird
