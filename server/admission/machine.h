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

// Narrows `hardware` to the limits of the process's control groups, version 1 or 2. A CPU quota is
// rounded down, since a thread for the fraction would get all the threads throttled.
Machine WithinCgroups(Machine hardware, const std::filesystem::path& root = "/");

}  // namespace ird::server
