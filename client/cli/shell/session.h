// What every command shares: the server that it talks to, and the form of its output.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "client/cli/shell/flags.h"
#include "client/cli/shell/private_server.h"
#include "client/pictures/terminal_map.h"
#include "ird/client.h"

namespace ird::cli {

class Session {
 public:
  Session();

  // --json, --color, --server, --timeout and the credentials.
  void Declare(Flags& flags);

  // The server of --server or IRD_SERVER, or else the one on this machine's default port.
  absl::StatusOr<Client> Connect();
  // The server of --server, or else a private one with an empty store that ends with the session.
  absl::StatusOr<Client> ConnectOrStart();

  bool json() const { return json_; }
  // How wide standard output is, and whether to colour it.
  pictures::Terminal terminal() const;

  // A hint to print after a connection, timeout or authentication error. Empty for other errors.
  std::string Advice(const absl::Status& status) const;

 private:
  ClientOptions options_;
  bool server_named_ = false;
  bool json_ = false;
  std::optional<bool> colour_;
  std::unique_ptr<PrivateServer> private_server_;
};

}  // namespace ird::cli
