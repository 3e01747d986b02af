// What the caller gives a long computation: threads, a cancellation check and a memory budget.
#pragma once

#include <cstdint>
#include <functional>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "core/compute/thread_pool.h"

namespace ird {

struct Context {
  ThreadPool* pool = nullptr;  // If null, the calling thread does all the work.
  // Polled from any thread, every few milliseconds of work. An error ends the computation, which
  // returns that error. Once `interrupt` has failed, it must fail on every later call.
  std::function<absl::Status()> interrupt;
  // Says whether that many more bytes may be allocated. Once it refuses, `interrupt` fails too.
  std::function<absl::Status(int64_t)> make_room;

  absl::Status Check() const { return interrupt ? interrupt() : absl::OkStatus(); }

  // Call this just before an allocation that grows with the problem. The owner of the context
  // measures the memory in use, so there is nothing to release, and small allocations between two
  // calls of Check need not be declared.
  absl::Status MakeRoom(int64_t bytes) const {
    return make_room ? make_room(bytes) : absl::OkStatus();
  }

  int threads() const { return pool != nullptr ? pool->threads() : 1; }

  void ParallelFor(int count, absl::FunctionRef<void(int)> work) const {
    if (pool != nullptr && count > 1) return pool->ParallelFor(count, work);
    for (int i = 0; i < count; ++i) work(i);
  }
};

}  // namespace ird
