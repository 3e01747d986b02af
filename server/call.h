// A handler's access to the server during one call or stream: its place in a queue, its memory
// budget, cancellation, the store and the cache.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <typeinfo>

#include "base/status.h"
#include "core/compute/context.h"
#include "server/backend.h"

namespace ird::server {

template <typename T>
using Shared = absl::StatusOr<std::shared_ptr<const T>>;

// Not thread-safe, except that any thread may use context().
class Call {
 public:
  // `interrupt` is as in Context. Anything that may block or take long must poll it first.
  explicit Call(Backend& backend, std::function<absl::Status()> interrupt = nullptr);
  Call(const Call&) = delete;

  Backend& backend() const { return backend_; }

  // The shared pool, the memory budget, and an interrupt that fails once the caller has gone, its
  // deadline is past or memory was refused.
  const Context& context() const { return context_; }

  // Charges this thread's allocations to the call, from now on.
  void MeterThisThread();

  // Waits for a turn at `gate`, after giving up any turn that the call already has.
  absl::Status Enter(Gate& gate);
  bool has_turn() const { return turn_ != nullptr; }
  void Leave() { turn_.reset(); }

  // Runs `work` on threads that yield the processor to control streams, and waits for it.
  absl::Status RunInBackground(absl::FunctionRef<absl::Status(Call&)> work);

  // Returns use(store, context). That context is also interrupted by a lasting database outage.
  template <typename Use>
  auto WithStore(const Use& use) {
    decltype(use(backend_.store, context_)) result;
    const absl::Status status = AwaitStore(
        [&](const Context& context) { return StatusOf(result = use(backend_.store, context)); });
    if (!status.ok()) result = status;
    return result;
  }

  // Returns the cached T for `key`, or makes it with make(call), which returns a Shared<T>. The key
  // must include the uid of every resource, and every option, that the value depends on. `make`
  // runs once for all concurrent callers, in the background, and goes on for a while after they
  // have all left. With an empty key, as for an inline world, nothing is cached.
  template <typename T, typename Make>
  Shared<T> Cached(absl::string_view key, const Make& make) {
    return Fetch<T>(key, make, /*shared=*/true);
  }
  // Like Cached, but `make` runs on this call's own threads, and stops if this call is cancelled.
  template <typename T, typename Make>
  Shared<T> CachedInForeground(absl::string_view key, const Make& make) {
    return Fetch<T>(key, make, /*shared=*/false);
  }

  // Set if the database did not answer and a remembered lookup was used: the age of that lookup.
  std::optional<double> unconfirmed_seconds;
  int64_t revision = 0;  // The revision used, if the request named a deployment.
  // The subject of the caller's certificate, or else its address.
  std::function<std::string()> caller = [] { return "unknown"; };

 private:
  using MakeValue = absl::FunctionRef<absl::StatusOr<Cache::Value>(Call&)>;

  static absl::Status StatusOf(const absl::Status& status) { return status; }
  template <typename T>
  static absl::Status StatusOf(const absl::StatusOr<T>& result) {
    return result.status();
  }

  template <typename T, typename Make>
  Shared<T> Fetch(absl::string_view key, const Make& make, bool shared) {
    if (key.empty()) return make(*this);
    IRD_ASSIGN_OR_RETURN(const Cache::Value value,
                         FetchValue(absl::StrCat(typeid(T).name(), " ", key), make, shared));
    return std::static_pointer_cast<const T>(value);
  }

  absl::StatusOr<Cache::Value> FetchValue(const std::string& key, MakeValue make, bool shared);
  absl::StatusOr<Cache::Entry> Prepare(const std::string& key, MakeValue make);
  absl::Status AwaitStore(absl::FunctionRef<absl::Status(const Context&)> use);
  // Runs `wait`. A turn at a gate that robots queue at is given up meanwhile, and then retaken.
  absl::Status WaitWithoutTurn(absl::FunctionRef<absl::Status()> wait);
  absl::Status Check();
  absl::Status MakeRoom(int64_t bytes);
  int64_t OwnBytes() const;

  Backend& backend_;
  const std::function<absl::Status()> interrupt_;
  Context context_;
  Gate::Turn turn_;
  bool in_background_ = false;
  std::thread::id metered_thread_;
  int64_t metered_from_ = 0;
  std::atomic<bool> refused_ = false;
  absl::Mutex mutex_;
  absl::Status refusal_ ABSL_GUARDED_BY(mutex_);  // Why memory was refused.
};

}  // namespace ird::server
