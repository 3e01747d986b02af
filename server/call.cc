#include "server/call.h"

#include <sched.h>

#include <future>

#include "absl/time/clock.h"

namespace ird::server {
namespace {

// Bounded, since two calls that each hold a part could wait for each other for ever.
constexpr absl::Duration kMemoryWait = absl::Seconds(2);

// Under this policy a thread loses its processor the moment that any other wants it. It is for
// good, since going back needs a privilege, and it lets other programs starve the thread too. So it
// is kept for threads that end with their work, and for times when a robot is being steered.
void GiveWay() {
  thread_local bool given = false;
  const sched_param none = {};
  if (!std::exchange(given, true)) sched_setscheduler(0, SCHED_IDLE, &none);
  // The scheduler still hands such a thread a whole time slice now and then, while a step waits.
  sched_yield();
}

}  // namespace

absl::StatusOr<Reservation> Call::Reserve(int64_t bytes) const {
  absl::StatusOr<Reservation> memory = ReserveNow(bytes);
  if (memory.ok() || bytes > backend_.memory.limit()) return memory;
  const absl::Time deadline = absl::Now() + kMemoryWait;
  while (!memory.ok() && backend_.calls > 1 && absl::Now() < deadline) {
    IRD_RETURN_IF_ERROR(context_.Check());
    absl::SleepFor(absl::Milliseconds(2));
    memory = ReserveNow(bytes);
  }
  if (memory.ok() || backend_.calls > 1) return memory;
  // The others may have just left. If not, what is in the way is this call's own.
  memory = ReserveNow(bytes);
  return memory.ok() ? std::move(memory)
                     : backend_.memory.TooLarge(backend_.memory.reserved() + bytes);
}

absl::StatusOr<Reservation> Call::ReserveNow(int64_t bytes) const {
  MemoryBudget& memory = backend_.memory;
  if (bytes <= memory.limit()) backend_.cache.Free(memory.reserved() + bytes - memory.limit());
  return memory.Reserve(bytes);
}

absl::Status Call::Hold(int64_t bytes) {
  IRD_ASSIGN_OR_RETURN(Reservation memory, Reserve(bytes));
  Hold(std::move(memory));
  return absl::OkStatus();
}

absl::Status Call::RunInBackground(absl::FunctionRef<absl::Status(const Context&)> work) const {
  // This thread watches for the others, which must hold no lock that a control step might need.
  absl::Status interruption;
  std::atomic<bool> interrupted = false;
  std::atomic<bool> steering = backend_.streams.inside() > 0;
  const std::shared_ptr<ThreadPool> pool = backend_.BackgroundPool();
  const Context background = {.pool = pool.get(), .interrupt = [&] {
                                if (steering) GiveWay();
                                return interrupted ? interruption : absl::OkStatus();
                              }};
  std::future<absl::Status> result = std::async(std::launch::async, [&] {
    IRD_RETURN_IF_ERROR(background.Check());
    return work(background);
  });
  while (result.wait_for(std::chrono::milliseconds(10)) != std::future_status::ready) {
    steering = backend_.streams.inside() > 0;
    if (interrupted) continue;
    interruption = context_.Check();
    interrupted = !interruption.ok();
  }
  return result.get();
}

absl::StatusOr<std::shared_ptr<const Cache::Entry>> Call::Fetch(
    const std::string& key, absl::FunctionRef<absl::StatusOr<Sized>()> make) const {
  constexpr int64_t kEntryOverhead = 512;
  const auto make_entry = [&]() -> absl::StatusOr<Cache::Entry> {
    IRD_ASSIGN_OR_RETURN(Sized made, make());
    IRD_ASSIGN_OR_RETURN(Reservation memory, Reserve(made.bytes + key.size() + kEntryOverhead));
    return Cache::Entry{std::move(made.value), std::move(memory)};
  };
  if (!key.empty()) return backend_.cache.GetOrMake(key, context_, make_entry);
  IRD_ASSIGN_OR_RETURN(Cache::Entry entry, make_entry());
  return std::make_shared<const Cache::Entry>(std::move(entry));
}

}  // namespace ird::server
