// The threads that computations share.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/functional/function_ref.h"

namespace ird {

// The caller of ParallelFor does its share of the work, so nesting cannot deadlock, and the queue
// holds one entry per caller however much work there is.
class ThreadPool {
 public:
  // `threads` counts a caller: 1 starts no thread. Each new thread first runs `on_start`.
  explicit ThreadPool(int threads, const std::function<void()>& on_start = nullptr);
  ~ThreadPool();

  int threads() const { return static_cast<int>(workers_.size()) + 1; }

  // Calls work(0) to work(count - 1), in any order, and returns when all have returned.
  void ParallelFor(int count, absl::FunctionRef<void(int)> work);

 private:
  struct Job;

  void Serve();
  void Share(Job& job, std::unique_lock<std::mutex>& lock);

  std::mutex mutex_;  // Not Abseil's, whose packaged build ThreadSanitizer cannot see into.
  std::condition_variable posted_;
  std::vector<Job*> jobs_ ABSL_GUARDED_BY(mutex_);  // Those with work not yet taken.
  bool closing_ ABSL_GUARDED_BY(mutex_) = false;
  std::vector<std::thread> workers_;
};

}  // namespace ird
