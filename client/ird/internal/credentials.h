// Reads the credentials that a client's options name. No message here quotes a secret.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "ird/client_options.h"

namespace ird {

struct Credentials {
  bool tls = false;
  std::string authorities;  // These three are PEM.
  std::string chain;
  std::string key;
  std::string token;
};

absl::StatusOr<Credentials> ReadCredentials(const ClientOptions& options);

// Whether every address of a gRPC target is certain to be on this machine.
bool IsLoopback(absl::string_view address);

}  // namespace ird
