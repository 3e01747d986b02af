// The host and port on which a server listens.
#pragma once

#include <string>

#include "absl/status/statusor.h"

namespace ird::server {

struct Address {
  // Parses HOST:PORT, with an IPv6 host in brackets. An error names `flag`.
  static absl::StatusOr<Address> Parse(absl::string_view text, absl::string_view flag);

  std::string ToString() const;
  // Judged by the text alone, with no DNS lookup: only 127.x.x.x, localhost and [::1] count.
  bool IsLoopback() const;
  // The address to connect to from this machine: a wildcard host becomes 127.0.0.1.
  Address Local() const;

  std::string host;
  int port = 0;
};

}  // namespace ird::server
