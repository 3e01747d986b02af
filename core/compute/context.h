// What a long computation is lent by its caller.
#pragma once

#include <cstdint>
#include <functional>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "core/compute/thread_pool.h"

namespace ird {

struct Context {
  ThreadPool* pool = nullptr;  // None: the calling thread does everything.
  // Polled from any thread, at most every few milliseconds of work. An error ends the computation
  // and is returned from it, so once it fails it must go on failing.
  std::function<absl::Status()> interrupt;
  // Says whether that many more bytes may be allocated. Once it refuses, `interrupt` fails too.
  std::function<absl::Status(int64_t)> make_room;

  absl::Status Check() const { return interrupt ? interrupt() : absl::OkStatus(); }

  // For just before allocations that grow with the problem. The caller measures what is in use, so
  // nothing is given back, and memory that grows bit by bit between two Checks needs no asking.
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
