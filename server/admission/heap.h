// Counts the memory that this program's own code has allocated, so that nothing need be estimated
// once it exists. The buffers of C libraries, such as gRPC's, are not counted.
#pragma once

#include <cstdint>

namespace ird::server {

// With what has been promised. Each thread may be out by a few dozen KiB.
int64_t HeapBytes();

// Counts `bytes` at once, in place of the thread's last promise. Its next allocations draw on them.
void PromiseHeap(int64_t bytes);

// What this thread has allocated, less what it has freed. Only differences mean anything.
int64_t& ThreadHeapBytes();

int64_t ResidentBytes();

}  // namespace ird::server
