// Plane, a value for each cell of a rectangle, and Overlay, one robot's copy-on-write changes to a
// shared plane.
#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

namespace ird {

// Cells from (left, top) up to, and not including, (right, bottom).
struct Box {
  int width() const { return right - left; }
  int height() const { return bottom - top; }
  int64_t area() const { return int64_t{width()} * height(); }
  bool Contains(int x, int y) const { return x >= left && x < right && y >= top && y < bottom; }

  Box Grown(int margin, const Box& within) const {
    return {std::max(left - margin, within.left), std::max(top - margin, within.top),
            std::min(right + margin, within.right), std::min(bottom + margin, within.bottom)};
  }
  Box Joined(const Box& other) const {
    return {std::min(left, other.left), std::min(top, other.top), std::max(right, other.right),
            std::max(bottom, other.bottom)};
  }
  // The blocks of `side` cells that it touches.
  Box InBlocks(int side) const {
    return {left / side, top / side, (right + side - 1) / side, (bottom + side - 1) / side};
  }
  Box InCells(int side) const { return {left * side, top * side, right * side, bottom * side}; }

  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;
};

// Cells keep the coordinates that they have on the map.
template <typename T>
struct Plane {
  Plane() = default;
  explicit Plane(const Box& box) : box(box), values(box.area()) {}

  size_t Index(int x, int y) const {
    return static_cast<size_t>(y - box.top) * box.width() + (x - box.left);
  }
  T& at(int x, int y) { return values[Index(x, y)]; }
  const T& at(int x, int y) const { return values[Index(x, y)]; }

  Box box;
  std::vector<T> values;
};

// Only the tiles that differ from the shared plane take memory, and copies share those.
template <typename T, int kTileShift = 5>
class Overlay {
 public:
  // Where `base` has no values, they are all T().
  Overlay(const Plane<T>& base, const Box& box)
      : base_(&base), box_(box), tile_box_(box.InBlocks(kTile)) {}
  explicit Overlay(const Plane<T>& base) : Overlay(base, base.box) {}

  bool changed() const { return tile_count_ > 0; }

  // Null if the cell's tile does not differ from the shared plane.
  const T* Find(int x, int y) const {
    if (tile_count_ == 0) return nullptr;
    const Tile* tile = tiles_[TileAt(x, y)].get();
    return tile != nullptr ? &(*tile)[(y & kMask) * kTile + (x & kMask)] : nullptr;
  }
  const T& at(int x, int y) const {
    const T* own = Find(x, y);
    return own != nullptr ? *own : base_->at(x, y);
  }

  Plane<T> Read(const Box& box) const {
    Plane<T> plane(box);
    ForEachTile(box, [&](const Box& part) {
      for (int y = part.top; y < part.bottom; ++y) {
        const T* own = Find(part.left, y);
        if (own != nullptr || !base_->values.empty())
          std::copy_n(own != nullptr ? own : &base_->at(part.left, y), part.width(),
                      &plane.at(part.left, y));
      }
    });
    return plane;
  }

  // Copies the values within `box` from `plane` into this overlay.
  void Write(const Plane<T>& plane, const Box& box) {
    tiles_.resize(tile_box_.area());
    ForEachTile(box, [&](const Box& part) {
      std::shared_ptr<const Tile>& slot = tiles_[TileAt(part.left, part.top)];
      const Tile shared = SharedTile(part);
      Tile tile = slot != nullptr ? *slot : shared;
      for (int y = part.top; y < part.bottom; ++y) {
        std::copy_n(&plane.at(part.left, y), part.width(),
                    &tile[(y & kMask) * kTile + (part.left & kMask)]);
      }
      tile_count_ -= int{slot != nullptr};
      slot = tile == shared ? nullptr : std::make_shared<const Tile>(tile);
      tile_count_ += int{slot != nullptr};
    });
  }

  // Calls visit(x, y) for each cell that differs from the shared plane.
  template <typename Visit>
  void ForEachChanged(const Visit& visit) const {
    if (tile_count_ == 0) return;
    ForEachTile(box_, [&](const Box& part) {
      if (Find(part.left, part.top) == nullptr) return;
      const Tile shared = SharedTile(part);
      for (int y = part.top; y < part.bottom; ++y) {
        for (int x = part.left; x < part.right; ++x) {
          if (*Find(x, y) != shared[(y & kMask) * kTile + (x & kMask)]) visit(x, y);
        }
      }
    });
  }

 private:
  static constexpr int kTile = 1 << kTileShift;
  static constexpr int kMask = kTile - 1;
  using Tile = std::array<T, static_cast<size_t>(kTile) * kTile>;

  size_t TileAt(int x, int y) const {
    return static_cast<size_t>(y >> kTileShift) * tile_box_.right + (x >> kTileShift);
  }

  // Calls visit(part) with the part of `box` that lies in each tile.
  template <typename Visit>
  static void ForEachTile(const Box& box, const Visit& visit) {
    const Box tiles = box.InBlocks(kTile);
    for (int y = tiles.top; y < tiles.bottom; ++y) {
      for (int x = tiles.left; x < tiles.right; ++x)
        visit(Box{x, y, x + 1, y + 1}.InCells(kTile).Grown(0, box));
    }
  }

  Tile SharedTile(const Box& part) const {
    Tile tile{};
    const Box whole = part.InBlocks(kTile).InCells(kTile).Grown(0, box_);
    for (int y = whole.top; y < whole.bottom && !base_->values.empty(); ++y) {
      std::copy_n(&base_->at(whole.left, y), whole.width(), &tile[(y & kMask) * kTile]);
    }
    return tile;
  }

  const Plane<T>* base_;
  Box box_;
  Box tile_box_;
  std::vector<std::shared_ptr<const Tile>> tiles_;
  int tile_count_ = 0;
};

}  // namespace ird
