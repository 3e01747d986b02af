// A team of spinning threads, for many rounds of parallel work that are each too short to be worth
// waking a thread.
#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/compute/context.h"

namespace ird {

// The other threads spin between rounds. The leader does any share that no other thread has taken,
// so a busy pool slows the work but cannot block it.
class Crew {
 public:
  // Calls `lead` on this thread, while up to `size` - 1 pool threads wait for its calls of Run.
  static absl::Status With(const Context& context, int size,
                           absl::FunctionRef<absl::Status(Crew&)> lead);

  int size() const { return static_cast<int>(shares_.size()); }
  // Calls work(0) to work(size() - 1), none of which may throw, and returns when all have.
  void Run(absl::FunctionRef<void(int)> work);

 private:
  static constexpr int64_t kOver = -1;

  // The last rounds in which a share was taken and finished. Each share has its own cache line.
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
