#include "server/admission/cache.h"

#include <algorithm>

#include "absl/cleanup/cleanup.h"
#include "absl/time/clock.h"
#include "base/status.h"
#include "server/admission/heap.h"

namespace ird::server {

Cache::Value Cache::Find(const std::string& key) {
  const absl::MutexLock lock(&mutex_);
  const auto found = index_.find(key);
  if (found == index_.end()) return nullptr;
  slots_.splice(slots_.end(), slots_, found->second);
  return found->second->entry.value;
}

absl::StatusOr<Cache::Value> Cache::GetOrMake(const std::string& key, const Context& context,
                                              absl::FunctionRef<absl::StatusOr<Entry>()> make) {
  std::list<Slot>::iterator slot;
  while (true) {
    IRD_RETURN_IF_ERROR(context.Check());
    const absl::MutexLock lock(&mutex_);
    const auto found = index_.find(key);
    if (found == index_.end()) {
      slot = slots_.insert(slots_.end(), {.key = key});
      index_.emplace(slot->key, slot);
      break;
    }
    if (found->second->entry.value != nullptr) return found->second->entry.value;
    found->second->awaited = absl::Now();
    made_.WaitWithTimeout(&mutex_, absl::Milliseconds(100));
  }

  Entry entry;
  {
    const absl::Cleanup publish = [&] {
      const absl::MutexLock lock(&mutex_);
      if (entry.value != nullptr) {
        slot->entry = entry;
        bytes_ += entry.bytes;
      } else {
        index_.erase(key);
        slots_.erase(slot);
      }
      made_.SignalAll();
    };
    IRD_ASSIGN_OR_RETURN(entry, make());
  }
  FreeUntil([&] { return bytes() <= limit_; });
  return entry.value;
}

absl::Time Cache::LastAwaited(const std::string& key) const {
  const absl::MutexLock lock(&mutex_);
  const auto found = index_.find(key);
  return found != index_.end() ? found->second->awaited : absl::InfinitePast();
}

void Cache::FreeUntil(absl::FunctionRef<bool()> enough) {
  const int64_t own = ThreadHeapBytes();
  // One at a time, since dropping an entry may release the last hold on an older one.
  while (!enough()) {
    std::list<Slot> dropped;  // Destroyed outside the lock.
    const absl::MutexLock lock(&mutex_);
    const auto idle = std::ranges::find_if(
        slots_, [](const Slot& slot) { return slot.entry.value.use_count() == 1; });
    if (idle == slots_.end()) break;
    bytes_ -= idle->entry.bytes;
    index_.erase(idle->key);
    dropped.splice(dropped.end(), slots_, idle);
  }
  ThreadHeapBytes() = own;
}

int64_t Cache::bytes() const {
  const absl::MutexLock lock(&mutex_);
  return bytes_;
}

}  // namespace ird::server
