#include "server/admission/heap.h"

#include <malloc.h>
#include <unistd.h>

#include <atomic>
#include <fstream>
#include <new>
#include <utility>

namespace ird::server {
namespace {

constinit std::atomic<int64_t> total = 0;

// One thread's share of the count. It is added to `total` in batches, since updating a shared
// counter would cost more than the allocation.
struct Account {
  void Settle() {
    total.fetch_sub(std::exchange(credit, 0) + std::exchange(freed, 0), std::memory_order_relaxed);
  }

  // Counted in `total` but not yet allocated. If negative, allocated but not yet counted.
  int64_t credit = 0;
  int64_t freed = 0;  // Freed, but still counted in `total`.
  int64_t net = 0;
  int64_t batch = 0;  // 0 before the thread's first allocation, and once the thread is ending.
};
constinit thread_local Account account;

// Arranges for the account to be settled when this thread ends.
void OpenAccount() {
  struct Closer {
    Closer() { account.batch = 32 << 10; }
    ~Closer() {
      account.batch = 0;
      account.Settle();
    }
  };
  static thread_local const Closer closer;
}

void* Count(void* block) {
  const auto bytes = static_cast<int64_t>(malloc_usable_size(block));
  account.net += bytes;
  account.credit -= bytes;
  if (account.credit < -account.batch) {
    OpenAccount();
    account.Settle();
  }
  return block;
}

void Discount(void* block) {
  const auto bytes = static_cast<int64_t>(malloc_usable_size(block));
  account.net -= bytes;
  account.freed += bytes;
  if (account.freed > account.batch)
    total.fetch_sub(std::exchange(account.freed, 0), std::memory_order_relaxed);
}

}  // namespace

int64_t HeapBytes() { return total.load(std::memory_order_relaxed); }

void PromiseHeap(int64_t bytes) {
  OpenAccount();
  account.Settle();
  total.fetch_add(account.credit = bytes, std::memory_order_relaxed);
}

int64_t& ThreadHeapBytes() { return account.net; }

int64_t ResidentBytes() {
  int64_t mapped_pages = 0;
  int64_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
  return resident_pages * sysconf(_SC_PAGESIZE);
}

}  // namespace ird::server

using ird::server::Count;
using ird::server::Discount;

// The linker's --wrap sends this program's own calls to these.
extern "C" {
void* __real_malloc(size_t size);
void* __real_calloc(size_t count, size_t size);
void* __real_realloc(void* block, size_t size);
void __real_free(void* block);

void* __wrap_malloc(size_t size) { return Count(__real_malloc(size)); }
void* __wrap_calloc(size_t count, size_t size) { return Count(__real_calloc(count, size)); }
void* __wrap_realloc(void* block, size_t size) {
  Discount(block);
  void* moved = __real_realloc(block, size);
  Count(moved != nullptr || size == 0 ? moved : block);
  return moved;
}
void __wrap_free(void* block) {
  Discount(block);
  __real_free(block);
}
}

// All these forms are replaced, since a sanitizer's versions do not call the plain ones.
void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept {
  return __wrap_malloc(size);
}
void* operator new[](size_t size, const std::nothrow_t& /*tag*/) noexcept {
  return __wrap_malloc(size);
}
void* operator new(size_t size) {
  if (void* block = __wrap_malloc(size)) return block;
  throw std::bad_alloc();
}
void* operator new[](size_t size) { return operator new(size); }
void operator delete(void* block) noexcept { __wrap_free(block); }
void operator delete[](void* block) noexcept { __wrap_free(block); }
void operator delete(void* block, size_t /*size*/) noexcept { __wrap_free(block); }
void operator delete[](void* block, size_t /*size*/) noexcept { __wrap_free(block); }
