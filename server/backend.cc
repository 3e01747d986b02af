#include "server/backend.h"

#include <algorithm>
#include <limits>

namespace ird::server {

constexpr int kUnbounded = std::numeric_limits<int>::max();

// There are more places than threads, so that a few long calls do not hold up all the short ones.
Backend::Backend(Store& store, const Capacity& capacity)
    : store(store),
      capacity(capacity),
      pool(capacity.threads),
      memory(capacity.memory_bytes),
      cache(capacity.cache_bytes),
      lookups("lookups", 16, capacity.queue_length),
      plans("plans", 2 * capacity.threads + 2, capacity.queue_length),
      inferences("inferences", std::max(2, capacity.threads / 4), capacity.queue_length),
      streams("streams", capacity.streams, 0),
      uploads("uploads", 4, capacity.queue_length),
      replans("replans", 2 * capacity.threads + 2, kUnbounded),
      bulk_reads("bulk reads", 2, kUnbounded) {}

std::shared_ptr<ThreadPool> Backend::BackgroundPool() {
  absl::MutexLock lock(&mutex_);
  std::shared_ptr<ThreadPool> shared = background_pool_.lock();
  if (shared == nullptr) background_pool_ = shared = std::make_shared<ThreadPool>(capacity.threads);
  return shared;
}

}  // namespace ird::server
