// The command line and the environment of ird-server.
#pragma once

#include <optional>
#include <string>
#include <variant>

#include "server/access/credentials.h"
#include "server/backend.h"
#include "server/operations/log.h"

namespace ird::server {

struct Flags {
  std::string listen = "127.0.0.1:50051";
  std::string store = "ird.db";
  CredentialSources credentials;
  bool insecure = false;
  Capacity capacity;

  std::string health_listen;
  std::string metrics_listen;
  LogLevel log_level = LogLevel::kInfo;
  double slow_call_seconds = 1;
  int max_connection_age_seconds = 0;  // 0: no limit.
  double drain_delay_seconds = 0;
  double drain_timeout_seconds = 20;

  // Each of these is done instead of serving.
  std::optional<std::string> copy_to;
  bool check_health = false;
};

// Returns an exit code instead if it has printed the help, the version or an error.
std::variant<Flags, int> ParseFlags(int argc, char** argv);

}  // namespace ird::server
