// Counts the memory that this program's own code allocates, so that the budget rests on
// measurements and not on estimates. The buffers of C libraries, such as gRPC's, are not counted.
#pragma once

#include <cstdint>

namespace ird::server {

// Bytes allocated or promised by all threads. Each thread's part may be off by a few dozen KiB.
int64_t HeapBytes();

// Reserves `bytes` for this thread, replacing its last reservation. They count in HeapBytes at
// once, and the thread's next allocations draw on them.
void PromiseHeap(int64_t bytes);

// What this thread has allocated, less what it has freed. Only differences mean anything.
int64_t& ThreadHeapBytes();

int64_t ResidentBytes();

}  // namespace ird::server
