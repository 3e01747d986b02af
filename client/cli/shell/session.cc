#include "client/cli/shell/session.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdlib>

#include "absl/strings/match.h"

namespace ird::cli {

Session::Session() : options_(ClientOptions::FromEnvironment()) {
  // Long enough for a server that was started a moment ago, short enough for a person to wait.
  options_.retry_for = absl::Seconds(1.5);
  // A person can interrupt a long computation, and would rather not lose it to a deadline.
  options_.timeout = options_.inference_timeout;
}

void Session::Declare(Flags& flags) {
  flags.Add("--json", &json_, "Print JSON, for scripts");
  flags.Choose<std::optional<bool>>("--color", &colour_, "Default: auto, which heeds NO_COLOR",
                                    {{"auto", std::nullopt}, {"always", true}, {"never", false}});

  Flags server = flags.Under("Server");
  server.Parse("--server HOST:PORT", "Default: $IRD_SERVER, or 127.0.0.1:50051",
               [this](const std::string& text) {
                 server_named_ = true;
                 return ParseValue(text, &options_.address);
               });
  server.Parse(
      "--timeout SECONDS", "For each call. Default: 3600", [this](const std::string& text) {
        double seconds = 0;
        IRD_RETURN_IF_ERROR(ParseValue(text, &seconds));
        options_.timeout = options_.inference_timeout = absl::Seconds(seconds);
        return seconds > 0 ? absl::OkStatus() : absl::InvalidArgumentError("must be above 0");
      });
  server.Add("--tls", &options_.tls, "Use TLS, trusting the system's authorities ($IRD_TLS=1)");
  server.Add("--ca-file PEM", &options_.ca_file, "Use TLS, trusting this authority ($IRD_CA_FILE)");
  server.Add("--cert-file PEM", &options_.cert_file, "A client certificate ($IRD_CERT_FILE)");
  server.Add("--key-file PEM", &options_.key_file, "Its key ($IRD_KEY_FILE)");
  server.Add("--token-file FILE", &options_.token_file,
             "A bearer token ($IRD_TOKEN_FILE, or the token in $IRD_TOKEN)");
}

absl::StatusOr<Client> Session::Connect() { return Client::Connect(options_); }

absl::StatusOr<Client> Session::ConnectOrStart() {
  if (server_named_) return Connect();
  if (!private_server_) {
    IRD_ASSIGN_OR_RETURN(private_server_, PrivateServer::Start());
  }
  return Client::Connect({.address = private_server_->address(),
                          .timeout = options_.timeout,
                          .inference_timeout = options_.inference_timeout,
                          .retry_for = options_.retry_for});
}

pictures::Terminal Session::terminal() const {
  pictures::Terminal terminal;
  if (winsize size{}; ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) {
    terminal.columns = size.ws_col;
  }
  const auto variable = [](const char* name) { return absl::NullSafeStringView(getenv(name)); };
  terminal.colour = colour_.value_or(isatty(STDOUT_FILENO) && variable("NO_COLOR").empty() &&
                                     variable("TERM") != "dumb");
  return terminal;
}

std::string Session::Advice(const absl::Status& status) const {
  if (absl::IsUnauthenticated(status)) {
    return "\nGive a token with --token-file or IRD_TOKEN, or a certificate with --cert-file and "
           "--key-file.";
  }
  if (absl::IsDeadlineExceeded(status)) return "\nAllow more time with --timeout.";
  if (private_server_ || ErrorOf(status).reason() != "NO_SERVER") return "";
  // gRPC gives the cause only as text. Matching on it is fragile, but affects nothing except the
  // hint.
  const auto says = [&](const char* words) { return absl::StrContains(status.message(), words); };
  if (says("Ssl handshake") || says("peer certificate")) {
    return "\nCheck that the server uses TLS, that --ca-file vouches for it, and that its "
           "certificate has that host name.";
  }
  if (says("Connection refused") || says("DNS")) {
    return "\nStart one with `ird-server --store=ird.db`, or name another with --server or "
           "IRD_SERVER.";
  }
  if (!options_.cert_file.empty()) {
    return "\nA server hangs up on a client certificate that its authority did not sign.";
  }
  return "\nIf the server is running, check its address, and give --ca-file or --tls if it uses "
         "TLS.";
}

}  // namespace ird::cli
