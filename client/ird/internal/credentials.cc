#include "ird/internal/credentials.h"

#include <arpa/inet.h>
#include <openssl/pem.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <memory>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/status.h"

namespace ird {
namespace {

absl::StatusOr<std::string> ReadFile(const std::string& path) {
  std::string text(1 << 22, '\0');  // Several times the size of a system's CA bundle.
  std::ifstream file(path, std::ios::binary);
  file.read(text.data(), text.size());
  if (!file.eof()) return Invalid(path, file ? "too large for a credential" : std::strerror(errno));
  text.resize(file.gcount());
  return std::string(absl::StripPrefix(text, "\xef\xbb\xbf"));
}

absl::StatusOr<std::string> ReadPem(const std::string& path, const std::string& label) {
  if (path.empty()) return "";
  IRD_ASSIGN_OR_RETURN(std::string text, ReadFile(path));
  if (!absl::StrContains(text, label + "-----")) return Invalid(path, "holds no PEM ", label);
  return text;
}

absl::StatusOr<std::string> ReadToken(const ClientOptions& options) {
  std::string token = options.token;
  const bool from_file = !options.token_file.empty();
  if (from_file) {
    IRD_ASSIGN_OR_RETURN(token, ReadFile(options.token_file));
  }
  absl::StripAsciiWhitespace(&token);
  if ((from_file && token.empty()) || !std::ranges::all_of(token, absl::ascii_isgraph)) {
    return Invalid(from_file ? options.token_file : "token",
                   "must hold one token, of printable ASCII with no spaces");
  }
  return token;
}

// Whether `key` belongs to the certificate. Checked here because gRPC reports a mismatch only as
// "empty address list".
bool KeyFits(const std::string& chain, const std::string& key) {
  const auto open = [](const std::string& pem) {
    return std::unique_ptr<BIO, decltype(&BIO_free)>(BIO_new_mem_buf(pem.data(), pem.size()),
                                                     BIO_free);
  };
  char no_password[] = "";
  const std::unique_ptr<X509, decltype(&X509_free)> certificate(
      PEM_read_bio_X509(open(chain).get(), nullptr, nullptr, no_password), X509_free);
  const std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)> secret(
      PEM_read_bio_PrivateKey(open(key).get(), nullptr, nullptr, no_password), EVP_PKEY_free);
  return certificate && secret && X509_check_private_key(certificate.get(), secret.get()) == 1;
}

bool IsLoopbackHost(absl::string_view endpoint) {
  if (absl::StartsWith(endpoint, "[::1]")) return true;
  const std::vector<std::string> parts = absl::StrSplit(endpoint, ':');
  if (parts.size() > 2 || absl::StrContains(endpoint, "/")) return false;
  in_addr host{};
  return absl::EqualsIgnoreCase(parts[0], "localhost") ||
         (inet_pton(AF_INET, parts[0].c_str(), &host) == 1 &&
          ntohl(host.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET);
}

}  // namespace

bool IsLoopback(absl::string_view address) {
  if (absl::StartsWith(address, "unix:")) return true;
  for (const char* scheme : {"dns:///", "ipv4:", "ipv6:"}) {
    if (absl::ConsumePrefix(&address, scheme)) break;
  }
  const std::vector<absl::string_view> endpoints = absl::StrSplit(address, ',');
  return std::ranges::all_of(endpoints, IsLoopbackHost);
}

absl::StatusOr<Credentials> ReadCredentials(const ClientOptions& options) {
  if (options.cert_file.empty() != options.key_file.empty()) {
    return absl::InvalidArgumentError("a client certificate and its key must be given together");
  }
  Credentials credentials;
  credentials.tls = options.tls || !options.ca_file.empty() || !options.cert_file.empty();
  IRD_ASSIGN_OR_RETURN(credentials.authorities, ReadPem(options.ca_file, "CERTIFICATE"));
  IRD_ASSIGN_OR_RETURN(credentials.chain, ReadPem(options.cert_file, "CERTIFICATE"));
  IRD_ASSIGN_OR_RETURN(credentials.key, ReadPem(options.key_file, "PRIVATE KEY"));
  if (!credentials.key.empty() && !KeyFits(credentials.chain, credentials.key)) {
    return Invalid(options.key_file, "is not the unencrypted key of the certificate in ",
                   options.cert_file);
  }
  IRD_ASSIGN_OR_RETURN(credentials.token, ReadToken(options));
  if (!credentials.token.empty() && !credentials.tls && !IsLoopback(options.address)) {
    return absl::InvalidArgumentError(
        absl::StrCat("a token would travel to ", options.address,
                     " in the clear: turn on TLS, or name the authority's certificate"));
  }
  return credentials;
}

}  // namespace ird
