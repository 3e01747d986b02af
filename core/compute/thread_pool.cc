#include "core/compute/thread_pool.h"

namespace ird {

struct ThreadPool::Job {
  absl::FunctionRef<void(int)> work;
  int count;
  int taken = 0;
  int done = 0;
  std::condition_variable finished;
};

ThreadPool::ThreadPool(int threads, const std::function<void()>& on_start) {
  for (int i = 1; i < threads; ++i) {
    workers_.emplace_back([this, on_start] {
      if (on_start) on_start();
      Serve();
    });
  }
}

ThreadPool::~ThreadPool() {
  {
    std::unique_lock lock(mutex_);
    closing_ = true;
    posted_.notify_all();
  }
  for (std::thread& worker : workers_) worker.join();
}

void ThreadPool::ParallelFor(int count, absl::FunctionRef<void(int)> work) {
  if (count <= 0) return;
  Job job{.work = work, .count = count};
  std::unique_lock lock(mutex_);
  jobs_.push_back(&job);
  for (int i = 1; i < std::min(count, threads()); ++i) posted_.notify_one();
  while (job.taken < job.count) Share(job, lock);
  while (job.done < job.count) job.finished.wait(lock);
}

void ThreadPool::Serve() {
  std::unique_lock lock(mutex_);
  while (!closing_) {
    if (jobs_.empty()) {
      posted_.wait(lock);
    } else {
      Share(*jobs_.front(), lock);
    }
  }
}

void ThreadPool::Share(Job& job, std::unique_lock<std::mutex>& lock) {
  const int index = job.taken++;
  if (job.taken == job.count) std::erase(jobs_, &job);
  lock.unlock();
  job.work(index);
  lock.lock();
  if (++job.done == job.count) job.finished.notify_one();
}

}  // namespace ird
