#include "server/admission/machine.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>
#include <vector>

#include "absl/strings/str_split.h"

namespace ird::server {
namespace {

namespace fs = std::filesystem;

// 0 where the file is missing or says "max".
int64_t Number(const fs::path& path, int position = 0) {
  std::ifstream file(path);
  int64_t number = 0;
  for (int i = 0; i <= position; ++i) file >> number;
  return file ? number : 0;
}

void Narrow(Machine& machine, const fs::path& group) {
  const auto share = [&](int64_t quota, int64_t period) {
    if (quota <= 0 || period <= 0) return;
    machine.processors =
        static_cast<int>(std::clamp<int64_t>(quota / period, 1, machine.processors));
  };
  share(Number(group / "cpu.max"), Number(group / "cpu.max", 1));
  share(Number(group / "cpu.cfs_quota_us"), Number(group / "cpu.cfs_period_us"));
  for (const char* file : {"memory.max", "memory.limit_in_bytes"}) {
    const int64_t limit = Number(group / file);
    if (limit > 0) machine.memory_bytes = std::min(machine.memory_bytes, limit);
  }
}

}  // namespace

Machine Hardware() {
  cpu_set_t allowed = {};
  sched_getaffinity(0, sizeof(allowed), &allowed);
  return {.processors = std::max(1, CPU_COUNT(&allowed)),
          .memory_bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)};
}

Machine WithinCgroups(Machine hardware, const fs::path& root) {
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    // "ID:CONTROLLERS:PATH". Version 2 names no controllers, and is mounted at the top.
    const std::vector<std::string> parts = absl::StrSplit(line, absl::MaxSplits(':', 2));
    if (parts.size() != 3) continue;
    // Every ancestor's limit holds too, and a container sees its own group as the topmost.
    fs::path group = root / "sys/fs/cgroup" / parts[1];
    Narrow(hardware, group);
    for (const fs::path& name : fs::path(parts[2]).relative_path()) Narrow(hardware, group /= name);
  }
  return hardware;
}

}  // namespace ird::server
