// Where a server listens.
#pragma once

#include <string>

#include "absl/status/statusor.h"

namespace ird::server {

struct Address {
  // HOST:PORT, with an IPv6 host in brackets. A refusal is a fault of `flag`.
  static absl::StatusOr<Address> Parse(absl::string_view text, absl::string_view flag);

  std::string ToString() const;
  // By its text alone: no other name is trusted to resolve to this machine.
  bool IsLoopback() const;
  // How this machine reaches it, where the host stands for every interface.
  Address Local() const;

  std::string host;
  int port = 0;
};

}  // namespace ird::server
