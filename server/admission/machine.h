// How much of the machine this process may use.
#pragma once

#include <cstdint>
#include <filesystem>

namespace ird::server {

struct Machine {
  int processors = 1;
  int64_t memory_bytes = 0;
};

// The processors that the process may run on, and the physical memory.
Machine Hardware();

// `hardware` within the limits of the process's control groups, of either version. A part of a
// processor does not count, since a thread for it would have all the others throttled.
Machine WithinCgroups(Machine hardware, const std::filesystem::path& root = "/");

}  // namespace ird::server
