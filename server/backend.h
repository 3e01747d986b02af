// What all the calls of one server share.
#pragma once

#include <cstdint>
#include <memory>

#include "core/compute/thread_pool.h"
#include "server/admission/cache.h"
#include "server/admission/gate.h"
#include "server/admission/memory.h"
#include "server/store/store.h"

namespace ird::server {

struct Capacity {
  int threads = 1;
  int64_t memory_bytes = int64_t{1} << 30;
  int64_t cache_bytes = int64_t{1} << 28;  // A part of `memory_bytes`.
  int queue_length = 64;                   // Of each kind of call.
  int streams = 1000;
};

class Backend {
 public:
  Backend(Store& store, const Capacity& capacity);

  // The threads of background work. They last only while some is running: see Call.
  std::shared_ptr<ThreadPool> BackgroundPool();

  Store& store;
  const Capacity capacity;
  ThreadPool pool;
  MemoryBudget memory;
  Cache cache;

  // Each kind of call has its own gate, so that a flood of one cannot shut the others out.
  Gate lookups;
  Gate plans;
  Gate inferences;
  Gate streams;
  Gate uploads;  // Create requests that are still arriving, and whose size is not yet known.
  // These two are for calls that have been admitted, which wait here and are never refused.
  Gate replans;
  Gate bulk_reads;  // A record's size is known, and can be reserved, only once it has been read.

  std::atomic<int> calls = 0;          // In any stage, streams included.
  std::atomic<bool> draining = false;  // Streams then end, so that robots move to another server.

 private:
  absl::Mutex mutex_;
  std::weak_ptr<ThreadPool> background_pool_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace ird::server
