// The threads that computations share.
#pragma once

#include <condition_variable>
#include <thread>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/compute/mutex.h"

namespace ird {

// The caller of ParallelFor does its share of the work, so nesting cannot deadlock, and the queue
// holds one entry per caller however much work there is.
class ThreadPool {
 public:
  // `threads` includes the caller, so 1 starts no thread. If the system refuses to start a thread,
  // the pool runs with fewer.
  explicit ThreadPool(int threads);
  ~ThreadPool();

  int threads() const { return static_cast<int>(workers_.size()) + 1; }

  // Calls work(0) on this thread and work(1) to work(count - 1) on any thread, and returns when all
  // have returned. If a call throws, those not yet started are skipped and the exception is
  // rethrown here.
  void ParallelFor(int count, absl::FunctionRef<void(int)> work);

 private:
  struct Job;

  void Serve();
  void Share(Job& job) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  Mutex mutex_;
  std::condition_variable_any posted_;
  std::vector<Job*> jobs_ ABSL_GUARDED_BY(mutex_);  // Those with work not yet taken.
  bool closing_ ABSL_GUARDED_BY(mutex_) = false;
  std::vector<std::thread> workers_;
};

}  // namespace ird
