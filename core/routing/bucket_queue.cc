#include "core/routing/bucket_queue.h"

#include <utility>

namespace ird {

bool BucketQueue::Advance() {
  while (current_.empty()) {
    if (in_ring_ > 0) {
      ++bucket_;
    } else if (!beyond_.empty()) {
      origin_ = beyond_.front().key;
      bucket_ = 0;
    } else {
      origin_ = -std::numeric_limits<double>::infinity();
      return false;
    }
    for (int32_t link = std::exchange(heads_[bucket_ & (kRingSize - 1)], kNone); link != kNone;) {
      current_.push_back(links_[link]);
      links_[link].next = std::exchange(spare_, link);
      link = current_.back().next;
      --in_ring_;
    }
    while (!beyond_.empty() && Position(beyond_.front().key) < static_cast<double>(bucket_ + 1)) {
      std::ranges::pop_heap(beyond_, Later());
      current_.push_back(beyond_.back());
      beyond_.pop_back();
    }
  }
  if (sorted_) std::ranges::make_heap(current_, Later());
  return true;
}

}  // namespace ird
