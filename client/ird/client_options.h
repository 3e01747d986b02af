// Where a client connects, how it proves who it is, and how long it waits.
#pragma once

#include <string>

#include "absl/time/time.h"

namespace ird {

struct ClientOptions {
  // The defaults, overridden by IRD_SERVER, IRD_TLS=1, IRD_CA_FILE, IRD_CERT_FILE, IRD_KEY_FILE,
  // IRD_TOKEN and IRD_TOKEN_FILE.
  static ClientOptions FromEnvironment();

  // HOST:PORT, or any gRPC target. Calls are spread over all the addresses that it stands for.
  std::string address = "127.0.0.1:50051";

  bool tls = false;     // Implied by `ca_file` or `cert_file`.
  std::string ca_file;  // Who may vouch for the server, as PEM. Default: the system's authorities.
  std::string cert_file;  // The client's certificate and its key, as PEM.
  std::string key_file;

  // A bearer token, or a file that holds one. The file takes precedence. A token is sent only over
  // TLS or loopback.
  std::string token;
  std::string token_file;

  // Deadlines, retries included.
  absl::Duration timeout = absl::Minutes(2);
  absl::Duration inference_timeout = absl::Hours(1);  // For posteriors and questions.
  // How long a call goes on trying while no server can be reached. Zero makes one attempt.
  absl::Duration retry_for = absl::Seconds(10);
  // A silent connection is pinged this often, and given up if no answer comes in six seconds.
  absl::Duration keepalive = absl::Seconds(10);
};

}  // namespace ird
