#include "core/routing/bucket_queue.h"

#include <functional>
#include <limits>

namespace ird {
namespace {

// While the queue is empty, all keys lie beyond the ring, and the least then becomes its origin.
constexpr double kNoOrigin = -std::numeric_limits<double>::infinity();

}  // namespace

void BucketQueue::Reset(double width) {
  per_width_ = 1 / width;
  sorted_ = false;
  origin_ = kNoOrigin;
  heads_.fill(kNone);
  links_.clear();
  least_.clear();
  beyond_.clear();
  spare_ = kNone;
  in_ring_ = 0;
}

void BucketQueue::AddSpares() {
  constexpr int kBatch = 256;
  for (int i = 0; i < kBatch; ++i) {
    links_.push_back({.next = std::exchange(spare_, static_cast<int32_t>(links_.size()))});
  }
}

void BucketQueue::PushBeyond(double key, int32_t state) {
  beyond_.push_back({key, state});
  std::push_heap(beyond_.begin(), beyond_.end(), std::greater<>());
}

bool BucketQueue::Advance() {
  while (Head(bucket_) == kNone) {
    if (in_ring_ > 0) {
      ++bucket_;
    } else if (!beyond_.empty()) {
      origin_ = beyond_.front().key;
      bucket_ = 0;
    } else {
      origin_ = kNoOrigin;
      return false;
    }
    while (!beyond_.empty() &&
           (beyond_.front().key - origin_) * per_width_ < static_cast<double>(bucket_ + 1)) {
      Link(beyond_.front().key, beyond_.front().state, bucket_);
      std::pop_heap(beyond_.begin(), beyond_.end(), std::greater<>());
      beyond_.pop_back();
    }
  }
  return true;
}

int32_t BucketQueue::PopLeast() {
  if (least_.empty() && !Advance()) return kNone;
  while (Head(bucket_) != kNone) {
    least_.push_back(Unlink());
    std::push_heap(least_.begin(), least_.end(), std::greater<>());
  }
  std::pop_heap(least_.begin(), least_.end(), std::greater<>());
  const int32_t state = least_.back().state;
  least_.pop_back();
  return state;
}

}  // namespace ird
