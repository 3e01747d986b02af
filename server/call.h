// What a handler is lent for the length of one call or one stream.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <typeinfo>
#include <vector>

#include "base/status.h"
#include "core/compute/context.h"
#include "server/backend.h"

namespace ird::server {

// For one thread at a time, but for context(), which any thread may use.
class Call {
 public:
  // `interrupt` is as in Context.
  explicit Call(Backend& backend, std::function<absl::Status()> interrupt = nullptr)
      : backend_(backend), context_{.pool = &backend.pool, .interrupt = std::move(interrupt)} {
    ++backend_.calls;
  }
  ~Call() {
    held_.clear();
    --backend_.calls;
  }

  Backend& backend() const { return backend_; }

  // The shared pool, and an interrupt that fails once the caller has gone or its deadline is past.
  const Context& context() const { return context_; }

  // Ask before allocating anything that grows with the request. It waits a little if other calls
  // may give memory back, and otherwise fails with RESOURCE_EXHAUSTED.
  absl::StatusOr<Reservation> Reserve(int64_t bytes) const;
  absl::StatusOr<Reservation> ReserveNow(int64_t bytes) const;
  // Reserves, and keeps the memory until the call ends: for a reply.
  absl::Status Hold(int64_t bytes);
  void Hold(Reservation memory) { held_.push_back(std::move(memory)); }

  // A stream takes this round each plan that it computes. Other calls have their turn already.
  absl::StatusOr<Gate::Turn> AwaitReplan() const { return backend_.replans.Enter(context_); }

  // Runs long `work` on threads that give way to control streams, and waits for it.
  absl::Status RunInBackground(absl::FunctionRef<absl::Status(const Context&)> work) const;

  // The T for `key`, which must hold the uid of every resource, and every option, that it depends
  // on. An empty key, as for an inline world, keeps nothing. `make` returns
  // absl::StatusOr<std::shared_ptr<const T>>, and T::bytes() counts against the memory budget for
  // as long as anyone holds the result.
  template <typename T, typename Make>
  absl::StatusOr<std::shared_ptr<const T>> Cached(absl::string_view key, const Make& make) const {
    const std::string typed_key = key.empty() ? "" : absl::StrCat(typeid(T).name(), " ", key);
    IRD_ASSIGN_OR_RETURN(auto entry, Fetch(typed_key, [&]() -> absl::StatusOr<Sized> {
                           IRD_ASSIGN_OR_RETURN(std::shared_ptr<const T> value, make());
                           return Sized{value, static_cast<int64_t>(value->bytes())};
                         }));
    return std::shared_ptr<const T>(entry, static_cast<const T*>(entry->value.get()));
  }

 private:
  struct Sized {
    std::shared_ptr<const void> value;
    int64_t bytes = 0;
  };

  absl::StatusOr<std::shared_ptr<const Cache::Entry>> Fetch(
      const std::string& key, absl::FunctionRef<absl::StatusOr<Sized>()> make) const;

  Backend& backend_;
  Context context_;
  std::vector<Reservation> held_;
};

}  // namespace ird::server
