// An ird-server for one command: on a free loopback port, with its store in memory.
#pragma once

#include <sys/types.h>

#include <memory>
#include <string>

#include "absl/status/statusor.h"

namespace ird::cli {

// The server is killed when this object is destroyed, or when this process dies for any reason.
class PrivateServer {
 public:
  // Starts the ird-server that lies beside this program. Call it on the main thread.
  static absl::StatusOr<std::unique_ptr<PrivateServer>> Start();

  PrivateServer(const PrivateServer&) = delete;
  PrivateServer& operator=(const PrivateServer&) = delete;
  ~PrivateServer();

  const std::string& address() const { return address_; }

 private:
  PrivateServer() = default;

  pid_t pid_ = -1;
  int output_ = -1;
  std::string address_;
};

}  // namespace ird::cli
