// The real ird-server, on a free loopback port, with a store of its own.
#pragma once

#include <csignal>
#include <memory>
#include <string>
#include <vector>

#include "tests/support/process.h"

namespace ird::test {

inline constexpr char kServerBinary[] = IRD_BIN_DIR "/ird-server";

class ServerProcess {
 public:
  // Returns once it listens. `flags` come last, so they may replace --listen and --store.
  explicit ServerProcess(std::vector<std::string> flags = {}, Launch launch = {});

  const std::string& address() const { return address_; }
  // Where --health-listen or --metrics-listen is served, by "health" or "metrics".
  std::string AddressOf(const std::string& what) const;
  std::string store() const { return folder_ / "store.db"; }
  Process& process() { return *process_; }
  std::string log() const { return process_->err(); }

  // Signals it and waits for it to end.
  Outcome Stop(int signal = SIGTERM);
  // Starts it again on the same address and store, after a SIGKILL if it is still running.
  void Restart();

 private:
  std::vector<std::string> flags_;
  Launch launch_;
  TemporaryFolder folder_;
  std::string address_ = "127.0.0.1:0";
  std::unique_ptr<Process> process_;
};

}  // namespace ird::test
