// A least-recently-used cache, bounded in bytes, for objects that are costly to make. Keys are
// built from uids and never from names, so an entry is never stale.
#pragma once

#include <cstdint>
#include <list>
#include <memory>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "core/compute/context.h"

namespace ird::server {

// An entry that somebody still holds is never dropped, so all its users share one copy. Handlers
// reach this through Call::Cached.
class Cache {
 public:
  using Value = std::shared_ptr<const void>;
  struct Entry {
    Value value;
    int64_t bytes = 0;
  };

  explicit Cache(int64_t limit) : limit_(limit) {}

  Value Find(const std::string& key);  // Null if the entry is missing or still being made.

  // Callers that want the same missing key wait for the first to make it. A failure is not kept.
  absl::StatusOr<Value> GetOrMake(const std::string& key, const Context& context,
                                  absl::FunctionRef<absl::StatusOr<Entry>()> make);
  // When a caller last waited for another to make `key`.
  absl::Time LastAwaited(const std::string& key) const;

  // Drops entries that nobody holds, the least recently used first, until `enough` returns true or
  // none is left.
  void FreeUntil(absl::FunctionRef<bool()> enough);

  int64_t bytes() const;

 private:
  struct Slot {
    std::string key;
    Entry entry;  // Null while it is being made.
    absl::Time awaited = absl::InfinitePast();
  };

  const int64_t limit_;
  mutable absl::Mutex mutex_;
  absl::CondVar made_;
  std::list<Slot> slots_ ABSL_GUARDED_BY(mutex_);  // The least recently used first.
  absl::flat_hash_map<absl::string_view, std::list<Slot>::iterator> index_ ABSL_GUARDED_BY(mutex_);
  int64_t bytes_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace ird::server
