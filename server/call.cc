#include "server/call.h"

#include <malloc.h>
#include <sched.h>

#include <future>

#include "absl/time/clock.h"
#include "server/admission/heap.h"

namespace ird::server {
namespace {

// How long a call waits for memory. Without a bound, two calls that each hold some could wait for
// each other for ever.
constexpr absl::Duration kMemoryWait = absl::Seconds(2);
// A call that needs less than this may go a sixteenth over the budget, so that a large call which
// fills the budget does not stop robots.
constexpr int64_t kSmallBytes = 1 << 20;
// How long shared work goes on after the last caller that wanted it has left.
constexpr absl::Duration kLinger = absl::Seconds(10);

// Moves this thread to SCHED_IDLE, under which it loses its processor as soon as any other thread
// wants it. Going back needs a privilege, and other programs can starve the thread too. So this is
// only for threads that end with their work, and only while a robot is being steered.
void DropToIdlePriority() {
  thread_local bool given = false;
  const sched_param none = {};
  if (!std::exchange(given, true)) sched_setscheduler(0, SCHED_IDLE, &none);
  // The scheduler still hands such a thread a whole time slice now and then, while a step waits.
  sched_yield();
}

// Runs `make`, and takes the memory that it leaves allocated as the entry's size. That memory is no
// longer charged to this thread.
absl::StatusOr<Cache::Entry> Measure(absl::FunctionRef<absl::StatusOr<Cache::Value>()> make) {
  constexpr int64_t kOverhead = 512;
  const int64_t before = ThreadHeapBytes();
  IRD_ASSIGN_OR_RETURN(Cache::Value value, make());
  const int64_t bytes = std::exchange(ThreadHeapBytes(), before) - before;
  return Cache::Entry{std::move(value), std::max<int64_t>(bytes, 0) + kOverhead};
}

}  // namespace

Call::Call(Backend& backend, std::function<absl::Status()> interrupt)
    : backend_(backend),
      interrupt_(std::move(interrupt)),
      context_{.pool = &backend.pool,
               .interrupt = [this] { return Check(); },
               .make_room = [this](int64_t bytes) { return MakeRoom(bytes); }} {
  MeterThisThread();
}

void Call::MeterThisThread() {
  metered_thread_ = std::this_thread::get_id();
  metered_from_ = ThreadHeapBytes();
}

int64_t Call::OwnBytes() const {
  return std::this_thread::get_id() == metered_thread_ ? ThreadHeapBytes() - metered_from_ : 0;
}

absl::Status Call::Check() {
  if (interrupt_) IRD_RETURN_IF_ERROR(interrupt_());
  const bool overdrawn =
      OwnBytes() > kSmallBytes && backend_.UsedBytes() > backend_.capacity.memory_bytes;
  return refused_ || overdrawn ? MakeRoom(0) : absl::OkStatus();
}

absl::Status Call::MakeRoom(int64_t bytes) {
  if (refused_) {
    const absl::MutexLock lock(&mutex_);
    return refusal_;
  }
  const int64_t limit = backend_.capacity.memory_bytes, needed = OwnBytes() + bytes;
  const int64_t most = needed < kSmallBytes ? limit + limit / 16 : limit;
  const auto fits = [&] {
    PromiseHeap(bytes);
    if (backend_.UsedBytes() <= most) return true;
    PromiseHeap(0);
    return false;
  };
  bool granted = fits();
  for (const absl::Time deadline = granted ? absl::Time() : absl::Now() + kMemoryWait;
       !granted && needed <= limit;) {
    if (interrupt_) IRD_RETURN_IF_ERROR(interrupt_());
    const bool alone = backend_.requests <= 1;
    backend_.cache.FreeUntil([&] { return granted = fits(); });
    if (granted || alone || absl::Now() > deadline) break;
    absl::SleepFor(absl::Milliseconds(2));
  }
  if (granted) {
    // Freed memory stays resident until it is returned to the kernel.
    if (bytes > limit / 32 && ResidentBytes() + bytes > limit) malloc_trim(0);
    return absl::OkStatus();
  }
  const int64_t used = backend_.UsedBytes();
  const absl::MutexLock lock(&mutex_);
  if (needed <= limit && backend_.calls > 1) {
    refusal_ = Busy("the server is short of memory: the request needs ", (bytes >> 20) + 1,
                    " MiB more, and ", used >> 20, " of ", limit >> 20,
                    " MiB are in use; try again later, or raise the server's --memory");
  } else {
    refusal_ = Because(
        "TOO_LARGE",
        absl::ResourceExhaustedError(absl::StrCat(
            "the request needs at least ", ((used + bytes) >> 20) + 1, " MiB, and the server has ",
            limit >> 20, " MiB in all; make it smaller, or raise the server's --memory")));
  }
  refused_ = true;
  return refusal_;
}

absl::Status Call::Enter(Gate& gate) {
  Leave();
  IRD_ASSIGN_OR_RETURN(turn_, gate.Enter(context_));
  return absl::OkStatus();
}

absl::Status Call::WaitWithoutTurn(absl::FunctionRef<absl::Status()> wait) {
  Gate* gate = turn_.get();
  if (gate != &backend_.plans && gate != &backend_.openings && gate != &backend_.preparations)
    return wait();
  Leave();
  absl::Status status = wait();
  IRD_ASSIGN_OR_RETURN(turn_, gate->Return(context_));
  return status;
}

absl::Status Call::AwaitStore(absl::FunctionRef<absl::Status(const Context&)> use) {
  Context context = context_;
  context.interrupt = [&] {
    IRD_RETURN_IF_ERROR(Check());
    return backend_.store_watch.CheckOutage();
  };
  absl::Status status = WaitWithoutTurn([&] { return use(context); });
  return absl::IsUnavailable(status) ? Because("STORE_UNAVAILABLE", status) : status;
}

absl::Status Call::RunInBackground(absl::FunctionRef<absl::Status(Call&)> work) {
  IRD_RETURN_IF_ERROR(Check());
  if (in_background_) return work(*this);
  // This thread polls `interrupt_` for the background threads. They may run at idle priority, so
  // they must not take a lock that a control step might need.
  absl::Status interruption;
  std::atomic<bool> interrupted = false;
  const std::shared_ptr<ThreadPool> pool = backend_.BackgroundPool();
  Call background(backend_, [&] {
    if (backend_.IsSteering()) DropToIdlePriority();
    return interrupted ? interruption : absl::OkStatus();
  });
  background.context_.pool = pool.get();
  background.in_background_ = true;
  background.caller = caller;
  background.turn_ = std::move(turn_);
  std::future<absl::Status> result = std::async(std::launch::async, [&, own = OwnBytes()] {
    background.MeterThisThread();
    background.metered_from_ -= own;
    IRD_RETURN_IF_ERROR(background.Check());
    return work(background);
  });
  while (result.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) {
    if (interrupted || !interrupt_) continue;
    interruption = interrupt_();
    interrupted = !interruption.ok();
  }
  turn_ = std::move(background.turn_);
  if (background.unconfirmed_seconds) unconfirmed_seconds = background.unconfirmed_seconds;
  return result.get();
}

absl::StatusOr<Cache::Value> Call::FetchValue(const std::string& key, MakeValue make, bool shared) {
  Cache& cache = backend_.cache;
  if (!shared)
    return cache.GetOrMake(key, context_, [&] { return Measure([&] { return make(*this); }); });
  absl::StatusOr<Cache::Value> value = cache.Find(key);
  if (*value != nullptr) return value;
  IRD_RETURN_IF_ERROR(WaitWithoutTurn([&] {
    return (value = cache.GetOrMake(key, context_, [&] { return Prepare(key, make); })).status();
  }));
  return value;
}

// Makes a cache entry under a Call of its own, which is interrupted only once no caller has wanted
// the entry for kLinger.
absl::StatusOr<Cache::Entry> Call::Prepare(const std::string& key, MakeValue make) {
  std::atomic<int64_t> wanted = absl::GetCurrentTimeNanos();
  std::atomic<bool> abandoned = false;  // An interrupt that has failed must go on failing.
  Call maker(backend_, [&] {
    absl::Status status = interrupt_ ? interrupt_() : absl::OkStatus();
    if (status.ok()) {
      wanted = absl::GetCurrentTimeNanos();
    } else if (backend_.draining || absl::Now() - std::max(absl::FromUnixNanos(wanted),
                                                           backend_.cache.LastAwaited(key)) >
                                        kLinger) {
      abandoned = true;
    }
    return abandoned ? status : absl::OkStatus();
  });
  maker.context_.pool = context_.pool;
  maker.in_background_ = in_background_;
  IRD_RETURN_IF_ERROR(maker.Enter(backend_.preparations));
  absl::StatusOr<Cache::Entry> entry;
  IRD_RETURN_IF_ERROR(maker.RunInBackground(
      [&](Call& call) { return (entry = Measure([&] { return make(call); })).status(); }));
  return entry;
}

}  // namespace ird::server
