#include "core/compute/crew.h"

#include <thread>

#include "absl/cleanup/cleanup.h"

namespace ird {
namespace {

// Starts to yield after some microseconds, since the awaited thread may need this processor.
template <typename Condition>
void SpinUntil(const Condition& holds) {
  constexpr int kSpins = 1 << 13;
  for (int spins = 0; !holds(); spins += int{spins < kSpins}) {
    if (spins == kSpins) std::this_thread::yield();
  }
}

}  // namespace

absl::Status Crew::With(const Context& context, int size,
                        absl::FunctionRef<absl::Status(Crew&)> lead) {
  Crew crew(size);
  absl::Status status;
  context.ParallelFor(size, [&](int index) {
    if (index > 0) return crew.Help(index);
    const absl::Cleanup dismiss = [&] { crew.round_ = kOver; };
    status = lead(crew);
  });
  return status;
}

void Crew::Run(absl::FunctionRef<void(int)> work) {
  work_ = &work;
  const int64_t round = ++round_;
  for (int index = 0; index < size(); ++index) TryShare(index, round);
  for (const Share& share : shares_) SpinUntil([&] { return share.done == round; });
}

void Crew::TryShare(int index, int64_t round) {
  if (int64_t last = round - 1; !shares_[index].taken.compare_exchange_strong(last, round)) return;
  (*work_)(index);
  shares_[index].done = round;
}

void Crew::Help(int index) {
  for (int64_t round = 0;;) {
    SpinUntil([&] { return round_ != round; });
    round = round_;
    if (round == kOver) return;
    TryShare(index, round);
  }
}

}  // namespace ird
