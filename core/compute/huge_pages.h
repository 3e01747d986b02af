// Puts large arrays on huge pages, which take fewer page faults and TLB misses.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>
#include <vector>

namespace ird {

// Call it before the memory is first touched.
inline void AdviseHugePages(void* first, size_t bytes) {
  constexpr size_t kHugePage = 2 << 20;
  if (std::align(kHugePage, kHugePage, first, bytes) != nullptr) {
    madvise(first, bytes - bytes % kHugePage, MADV_HUGEPAGE);
  }
}

template <typename T>
std::vector<T> OnHugePages(size_t count, const T& value = {}) {
  std::vector<T> values;
  values.reserve(count);
  AdviseHugePages(values.data(), count * sizeof(T));
  values.assign(count, value);
  return values;
}

}  // namespace ird
