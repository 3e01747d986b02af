#include "server/backend.h"

#include <algorithm>
#include <limits>

#include "absl/time/clock.h"
#include "server/admission/cost.h"
#include "server/admission/heap.h"
#include "server/fleet/fleet.h"

namespace ird::server {

constexpr int kUnbounded = std::numeric_limits<int>::max();

int64_t Capacity::max_request_bytes() const {
  return std::min<int64_t>(kMaxMessageBytes, memory_bytes / 4);
}

// Most gates have more places than there are threads, so that a few long calls do not hold up all
// the short ones.
Backend::Backend(Store& store, const Capacity& capacity)
    : store(store),
      capacity(capacity),
      store_watch(store, absl::Seconds(capacity.outage_grace_seconds)),
      pool(capacity.threads),
      cache(capacity.cache_bytes),
      lookups("lookups", 16, capacity.queue_length),
      plans("plans", 2 * capacity.threads + 2, capacity.queue_length),
      writes("writes", capacity.threads + 2, capacity.queue_length),
      inferences("inferences", std::max(2, capacity.threads / 4), capacity.queue_length),
      streams("streams", capacity.streams, 0),
      uploads("uploads",
              std::clamp<int64_t>(capacity.memory_bytes / 4 / capacity.max_request_bytes(), 2, 4),
              capacity.queue_length),
      preparations("preparations", capacity.threads + 2, kUnbounded),
      openings("openings", capacity.threads + 2, kUnbounded),
      replans("replans", 2 * capacity.threads + 2, kUnbounded),
      fixed_bytes_(std::min(ResidentBytes(), capacity.memory_bytes / 2) - HeapBytes()),
      fleet_(std::make_unique<Fleet>(*this)) {}

Backend::~Backend() = default;

int64_t Backend::UsedBytes() const {
  return fixed_bytes_ + HeapBytes() +
         std::max(0, 2 * arriving - 1) * capacity.max_request_bytes() / 2;
}

bool Backend::IsSteering() const {
  return absl::Now() - absl::FromUnixNanos(last_step_) < absl::Seconds(3);
}

void Backend::NoteStep() {
  last_step_.store(absl::GetCurrentTimeNanos(), std::memory_order_relaxed);
}

std::shared_ptr<ThreadPool> Backend::BackgroundPool() {
  absl::MutexLock lock(&mutex_);
  std::shared_ptr<ThreadPool> shared = background_pool_.lock();
  if (shared == nullptr) background_pool_ = shared = std::make_shared<ThreadPool>(capacity.threads);
  return shared;
}

}  // namespace ird::server
