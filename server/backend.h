// The state that all the calls of one server share: the store, the compute pool, the cache, the
// queues and the fleet.
#pragma once

#include <cstdint>
#include <memory>

#include "core/compute/thread_pool.h"
#include "server/admission/cache.h"
#include "server/admission/gate.h"
#include "server/catalog/store_watch.h"
#include "server/store/store.h"

namespace ird::server {

class Fleet;

struct Capacity {
  int threads = 1;
  int64_t memory_bytes = int64_t{1} << 30;
  int64_t cache_bytes = int64_t{1} << 28;  // A part of `memory_bytes`.
  int queue_length = 64;                   // Of each kind of call.
  int streams = 1000;
  double outage_grace_seconds = 3600;

  // A larger request could not be parsed, built and stored within the memory anyway.
  int64_t max_request_bytes() const;
};

class Backend {
 public:
  Backend(Store& store, const Capacity& capacity);
  ~Backend();

  Fleet& fleet() const { return *fleet_; }

  // The pool for Call::RunInBackground. It exists only while some call holds it, because its
  // threads may drop to idle priority and cannot be raised again.
  std::shared_ptr<ThreadPool> BackgroundPool();

  // Memory in use: the heap, the process's size at start-up, and the most that arriving uploads may
  // hold in gRPC's buffers. Half of one upload is not counted. That and the allocator's slack are
  // why the budget may be passed by a quarter.
  int64_t UsedBytes() const;

  // Whether a robot has taken a step, other than its first, in the last few seconds.
  bool IsSteering() const;
  void NoteStep();

  Store& store;
  const Capacity capacity;
  StoreWatch store_watch;
  ThreadPool pool;
  Cache cache;

  // Each kind of call has its own gate, so that a flood of one cannot shut the others out.
  Gate lookups;
  Gate plans;
  Gate writes;
  Gate inferences;
  Gate streams;
  Gate uploads;  // Create requests that are still arriving, and whose size is not yet known.
  // The next three gates are for calls that are already admitted, so their queues are unbounded.
  Gate preparations;  // Making entries for the cache.
  Gate openings;      // A stream's first plan, and any long replan.
  Gate replans;

  std::atomic<int> calls = 0;          // Calls in any stage, streams included.
  std::atomic<int> arriving = 0;       // Uploads that are being read.
  std::atomic<int> requests = 0;       // Requests that are being answered.
  std::atomic<bool> draining = false;  // Ends streams, so robots move to another server.

 private:
  const int64_t fixed_bytes_;
  std::atomic<int64_t> last_step_ = 0;  // In nanoseconds since 1970.
  absl::Mutex mutex_;
  std::weak_ptr<ThreadPool> background_pool_ ABSL_GUARDED_BY(mutex_);
  const std::unique_ptr<Fleet> fleet_;  // Last, since its threads use the members above.
};

}  // namespace ird::server
