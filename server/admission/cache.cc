#include "server/admission/cache.h"

#include "absl/cleanup/cleanup.h"
#include "base/status.h"

namespace ird::server {

absl::StatusOr<std::shared_ptr<const Cache::Entry>> Cache::GetOrMake(
    const std::string& key, const Context& context,
    absl::FunctionRef<absl::StatusOr<Entry>()> make) {
  std::list<Slot>::iterator slot;
  while (true) {
    {
      absl::MutexLock lock(&mutex_);
      const auto found = index_.find(key);
      if (found == index_.end()) {
        slot = slots_.insert(slots_.end(), {.key = key});
        index_.emplace(slot->key, slot);
        break;
      }
      if (found->second->entry != nullptr) {
        slots_.splice(slots_.end(), slots_, found->second);
        return found->second->entry;
      }
      made_.WaitWithTimeout(&mutex_, absl::Milliseconds(50));
    }
    IRD_RETURN_IF_ERROR(context.Check());
  }

  std::shared_ptr<const Entry> entry;
  {
    const absl::Cleanup publish = [&] {
      absl::MutexLock lock(&mutex_);
      if (entry != nullptr) {
        slot->entry = entry;
        bytes_ += entry->memory.bytes();
      } else {
        index_.erase(key);
        slots_.erase(slot);
      }
      made_.SignalAll();
    };
    IRD_ASSIGN_OR_RETURN(Entry made, make());
    entry = std::make_shared<const Entry>(std::move(made));
  }
  Free(bytes() - limit_);
  return entry;
}

void Cache::Free(int64_t bytes) {
  // An entry may be all that holds an older one, which is idle only once this one has gone.
  while (bytes > 0) {
    std::list<Slot> dropped;  // Destroyed outside the lock.
    absl::MutexLock lock(&mutex_);
    for (auto next = slots_.begin(); next != slots_.end() && bytes > 0;) {
      const auto slot = next++;
      if (slot->entry.use_count() != 1) continue;
      bytes -= slot->entry->memory.bytes();
      bytes_ -= slot->entry->memory.bytes();
      index_.erase(slot->key);
      dropped.splice(dropped.end(), slots_, slot);
    }
    if (dropped.empty()) return;
  }
}

int64_t Cache::bytes() const {
  absl::MutexLock lock(&mutex_);
  return bytes_;
}

}  // namespace ird::server
