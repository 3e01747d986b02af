// The priority queue of searches on a grid, whose keys mostly lie a little above the last one
// taken.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <vector>

namespace ird {

// Keys go unsorted into a ring of buckets, and those beyond it into a heap. So any keys come out
// right, and the width of a bucket only affects speed.
class BucketQueue {
 public:
  static constexpr int32_t kNone = -1;

  // Empties the queue. Unless `sorted`, the states of one bucket come out in any order, which is
  // all that Dijkstra's search needs where no move costs less than `width`.
  void Reset(double width, bool sorted) {
    per_width_ = 1 / width;
    sorted_ = sorted;
    origin_ = -std::numeric_limits<double>::infinity();
    heads_.fill(kNone);
    links_.clear();
    current_.clear();
    beyond_.clear();
    spare_ = kNone;
    in_ring_ = 0;
  }

  void Push(double key, int32_t state) {
    const double position = Position(key);
    if (position < static_cast<double>(bucket_ + 1)) {
      current_.push_back({key, state});
      if (sorted_) std::ranges::push_heap(current_, Later());
    } else if (position < static_cast<double>(bucket_ + kRingSize)) {
      Link({key, state}, heads_[static_cast<int64_t>(position) & (kRingSize - 1)]);
    } else {
      beyond_.push_back({key, state});
      std::ranges::push_heap(beyond_, Later());
    }
  }

  // The state with the least key, or kNone.
  int32_t Pop() {
    if (current_.empty() && !Advance()) return kNone;
    if (sorted_) std::ranges::pop_heap(current_, Later());
    const int32_t state = current_.back().state;
    current_.pop_back();
    return state;
  }

 private:
  static constexpr int64_t kRingSize = 1024;

  struct Entry {
    double key;
    int32_t state;
    int32_t next = kNone;
  };

  struct Later {
    bool operator()(const Entry& a, const Entry& b) const { return a.key > b.key; }
  };

  double Position(double key) const { return (key - origin_) * per_width_; }

  void Link(Entry entry, int32_t& head) {
    entry.next = head;
    if (spare_ == kNone) {
      head = static_cast<int32_t>(links_.size());
      links_.push_back(entry);
    } else {
      head = spare_;
      spare_ = links_[head].next;
      links_[head] = entry;
    }
    ++in_ring_;
  }

  // Moves the next bucket that has any entries into `current_`.
  bool Advance();

  std::array<int32_t, kRingSize> heads_{};
  std::vector<Entry> links_;  // The buckets' lists, and that of the spare entries.
  std::vector<Entry> current_;
  std::vector<Entry> beyond_;
  int32_t spare_ = kNone;
  int64_t in_ring_ = 0;
  int64_t bucket_ = 0;  // The current one, counted from `origin_`.
  double origin_ = 0;
  double per_width_ = 1;
  bool sorted_ = true;
};

}  // namespace ird
