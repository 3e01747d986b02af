#include "core/compute/thread_pool.h"

#include <exception>
#include <system_error>

namespace ird {

struct ThreadPool::Job {
  absl::FunctionRef<void(int)> work;
  int count;
  int taken = 0;
  int done = 0;
  std::exception_ptr failure;
  std::condition_variable_any finished;
};

ThreadPool::ThreadPool(int threads) {
  for (int i = 1; i < threads; ++i) {
    try {
      workers_.emplace_back([this] { Serve(); });
    } catch (const std::system_error&) {
      return;
    }
  }
}

ThreadPool::~ThreadPool() {
  {
    const Lock lock(mutex_);
    closing_ = true;
    posted_.notify_all();
  }
  for (std::thread& worker : workers_) worker.join();
}

void ThreadPool::ParallelFor(int count, absl::FunctionRef<void(int)> work) {
  if (count <= 0) return;
  Job job{.work = work, .count = count};
  const Lock lock(mutex_);
  jobs_.push_back(&job);
  for (int i = 1; i < std::min(count, threads()); ++i) posted_.notify_one();
  while (job.taken < job.count) Share(job);
  while (job.done < job.count) job.finished.wait(mutex_);
  if (job.failure) std::rethrow_exception(job.failure);
}

void ThreadPool::Serve() {
  const Lock lock(mutex_);
  while (!closing_) {
    if (jobs_.empty()) {
      posted_.wait(mutex_);
    } else {
      Share(*jobs_.front());
    }
  }
}

void ThreadPool::Share(Job& job) {
  const int index = job.taken++;
  if (job.taken == job.count) std::erase(jobs_, &job);
  std::exception_ptr failure = job.failure;
  mutex_.unlock();
  try {
    if (!failure) job.work(index);
  } catch (...) {
    failure = std::current_exception();
  }
  mutex_.lock();
  if (failure) job.failure = failure;
  if (++job.done == job.count) job.finished.notify_one();
}

}  // namespace ird
