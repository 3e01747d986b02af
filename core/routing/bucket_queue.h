// The priority queue of searches on a grid, whose keys mostly lie a little above the last one
// taken.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>
#include <vector>

namespace ird {

// A bucket queue (Dial 1969). Keys go into a ring of buckets, and keys beyond the ring into a heap,
// so that any key is allowed. Buckets come out in order, but the states within a bucket do so only
// after Sort is called, because sorting takes longer than all the rest of a search.
class BucketQueue {
 public:
  static constexpr int32_t kNone = -1;

  // Empties the queue, and sets the range of keys in a bucket.
  void Reset(double width);
  void Sort() { sorted_ = true; }
  bool sorted() const { return sorted_; }

  void Push(double key, int32_t state) {
    const double position = (key - origin_) * per_width_;
    if (position < static_cast<double>(bucket_ + kRingSize)) [[likely]] {
      Link(key, state, static_cast<int64_t>(std::max(position, static_cast<double>(bucket_))));
    } else {
      PushBeyond(key, state);
    }
  }

  // kNone if the queue is empty.
  int32_t Pop() {
    if (sorted_) return PopLeast();
    if (Head(bucket_) == kNone && !Advance()) return kNone;
    return Unlink().state;
  }

 private:
  static constexpr int64_t kRingSize = 1024;

  struct Entry {
    double key = 0;
    int32_t state = kNone;
    int32_t next = kNone;

    bool operator>(const Entry& other) const { return key > other.key; }
  };

  int32_t& Head(int64_t bucket) { return heads_[bucket & (kRingSize - 1)]; }

  void Link(double key, int32_t state, int64_t bucket) {
    if (spare_ == kNone) [[unlikely]]
      AddSpares();
    const int32_t link = std::exchange(spare_, links_[spare_].next);
    links_[link] = {key, state, std::exchange(Head(bucket), link)};
    ++in_ring_;
  }

  // Removes an entry from the current bucket. The result is valid until the next Link.
  const Entry& Unlink() {
    const int32_t link = Head(bucket_);
    Head(bucket_) = std::exchange(links_[link].next, std::exchange(spare_, link));
    --in_ring_;
    return links_[link];
  }

  void AddSpares();
  void PushBeyond(double key, int32_t state);
  // Moves to the next bucket that has entries. Returns false if there is none.
  bool Advance();
  int32_t PopLeast();

  std::array<int32_t, kRingSize> heads_{};
  std::vector<Entry> links_;   // The buckets' lists, and that of the spare entries.
  std::vector<Entry> least_;   // A heap of the current bucket, once sorted.
  std::vector<Entry> beyond_;  // A heap.
  int32_t spare_ = kNone;
  int64_t in_ring_ = 0;
  int64_t bucket_ = 0;  // The current one, counted from `origin_`.
  double origin_ = 0;
  double per_width_ = 1;
  bool sorted_ = false;
};

}  // namespace ird
