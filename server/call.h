// What a handler is lent for the length of one call or one stream.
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

// For one thread at a time, but for context(), which any thread may use.
class Call {
 public:
  // `interrupt` is as in Context. Whatever may wait or take long polls it first.
  explicit Call(Backend& backend, std::function<absl::Status()> interrupt = nullptr);
  Call(const Call&) = delete;

  Backend& backend() const { return backend_; }

  // The shared pool, the memory budget, and an interrupt that fails once the caller has gone, its
  // deadline is past or memory was refused.
  const Context& context() const { return context_; }

  // What this thread allocates from now on is the call's own.
  void MeterThisThread();

  // A call has a turn at one gate at a time.
  absl::Status Enter(Gate& gate);
  bool has_turn() const { return turn_ != nullptr; }
  void Leave() { turn_.reset(); }

  // Runs `work` on threads that give way to control streams, and waits for it.
  absl::Status RunInBackground(absl::FunctionRef<absl::Status(Call&)> work);

  // Returns use(store, context), which ends when the database is found to be out.
  template <typename Use>
  auto WithStore(const Use& use) {
    decltype(use(backend_.store, context_)) result;
    const absl::Status status = AwaitStore(
        [&](const Context& context) { return StatusOf(result = use(backend_.store, context)); });
    if (!status.ok()) result = status;
    return result;
  }

  // The T for `key`, which must hold the uid of every resource, and every option, that it depends
  // on. make(call) returns a Shared<T>. It runs once for all who want it, and goes on for a while
  // after they have left. An empty key, as for an inline world, keeps nothing.
  template <typename T, typename Make>
  Shared<T> Cached(absl::string_view key, const Make& make) {
    return Fetch<T>(key, make, /*shared=*/true);
  }
  // The same, but made on this call's own threads, and given up when it leaves.
  template <typename T, typename Make>
  Shared<T> Kept(absl::string_view key, const Make& make) {
    return Fetch<T>(key, make, /*shared=*/false);
  }

  // Set where a name was taken to be what it was this long ago, as the database does not answer.
  std::optional<double> unconfirmed_seconds;
  int64_t revision = 0;  // Of the deployment that the request named.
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
  // Runs `wait` without holding a place that a robot may need.
  absl::Status Aside(absl::FunctionRef<absl::Status()> wait);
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
  absl::Status refusal_ ABSL_GUARDED_BY(mutex_);  // Of memory.
};

}  // namespace ird::server
