// Threads that share many short rounds of work, each too short for waking a thread to pay.
#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/compute/context.h"

namespace ird {

// Helpers spin between rounds. The leader does the share of any that is not there, so a busy pool
// only slows it.
class Crew {
 public:
  // Calls `lead` on this thread, while up to `size` - 1 of the pool's stand by.
  static absl::Status With(const Context& context, int size,
                           absl::FunctionRef<absl::Status(Crew&)> lead);

  int size() const { return static_cast<int>(shares_.size()); }
  // Calls work(0) to work(size() - 1), none of which may throw, and returns when all have.
  void Run(absl::FunctionRef<void(int)> work);

 private:
  static constexpr int64_t kOver = -1;

  // The last round for which it was taken, and done. Each has a cache line to itself.
  struct alignas(64) Share {
    std::atomic<int64_t> taken = 0;
    std::atomic<int64_t> done = 0;
  };

  explicit Crew(int size) : shares_(size) {}

  void TryShare(int index, int64_t round);
  void Help(int index);

  std::vector<Share> shares_;
  std::atomic<int64_t> round_ = 0;
  const absl::FunctionRef<void(int)>* work_ = nullptr;
};

}  // namespace ird
