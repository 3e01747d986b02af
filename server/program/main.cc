#include <malloc.h>

#include <csignal>
#include <iostream>

#include "absl/synchronization/mutex.h"
#include "server/program/server.h"

namespace ird::server {
namespace {

// By default glibc returns a plan's few megabytes to the kernel after every call, and faulting them
// in again takes longer than the plan. Limiting the arenas bounds what it keeps instead.
void KeepScratchMemory(const Capacity& capacity) {
  mallopt(M_MMAP_THRESHOLD, std::min<int64_t>(8 << 20, capacity.memory_bytes / 128));
  mallopt(M_TRIM_THRESHOLD, std::min<int64_t>(32 << 20, capacity.memory_bytes / 64));
  mallopt(M_ARENA_MAX, capacity.threads);
}

absl::Status Run(const Flags& flags) {
  if (flags.check_health) return CheckHealth(flags);
  if (flags.copy_to) {
    IRD_ASSIGN_OR_RETURN(const int64_t count, CopyStore(flags.store, *flags.copy_to));
    std::cout << "copied " << count << " resources to " << DescribeStore(*flags.copy_to) << '\n';
    return absl::OkStatus();
  }
  // Debian's Abseil is built with deadlock detection on, which makes every mutex take a global
  // lock.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  KeepScratchMemory(flags.capacity);
  return Serve(flags);
}

}  // namespace
}  // namespace ird::server

int main(int argc, char** argv) {
  // A closed pipe or a full disk is an error of one write, not the end of the server.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  const std::variant<ird::server::Flags, int> parsed = ird::server::ParseFlags(argc, argv);
  const auto* flags = std::get_if<ird::server::Flags>(&parsed);
  if (flags == nullptr) return *std::get_if<int>(&parsed);
  const absl::Status status = ird::server::Run(*flags);
  if (!status.ok()) std::cerr << "ird-server: " << status.message() << '\n';
  return status.ok() ? 0 : 1;
}
