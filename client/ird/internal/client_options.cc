#include "ird/client_options.h"

#include <cstdlib>

#include "absl/strings/numbers.h"

namespace ird {

ClientOptions ClientOptions::FromEnvironment() {
  const auto read = [](const char* name, std::string& value) {
    if (const char* text = std::getenv(name); text != nullptr && *text != '\0') value = text;
  };
  ClientOptions options;
  read("IRD_SERVER", options.address);
  read("IRD_CA_FILE", options.ca_file);
  read("IRD_CERT_FILE", options.cert_file);
  read("IRD_KEY_FILE", options.key_file);
  read("IRD_TOKEN", options.token);
  read("IRD_TOKEN_FILE", options.token_file);
  std::string tls = "0";
  read("IRD_TLS", tls);
  // An unrecognised value turns TLS on, which is the safe choice.
  if (!absl::SimpleAtob(tls, &options.tls)) options.tls = true;
  return options;
}

}  // namespace ird
